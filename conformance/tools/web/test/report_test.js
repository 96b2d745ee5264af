// The report and the matrix of sample_reports.cc, from file://.
import { deepEqual, equal, match, ok } from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Browser, until } from './browser.js';
import { build, runTests, scratch, succeed } from './support.js';

const MARKUP = '</script><script>window.hacked = "a\'b"</script>{{x}}';

succeed(`${build}/tests/sample_reports`, scratch);
const [small, large, samples, matrix] = ['small #1/index.html', 'large/index.html', 'samples/index.html', 'matrix.html']
  .map((path) => pathToFileURL(`${scratch}/${path}`).href);
const browser = new Browser(scratch);

/** @param {RegExp} pattern */
const reads = (pattern) => browser.sees('.current .readout', pattern);
const shownCases = () => browser.texts('.case b');
const listedCases = () => browser.texts('.listing td:first-child');

/** The colour in each visible pane of the current case, inside the sample's wrong pixel (5, 2). */
const colorsAtWrongPixel = () => browser.run(() => [...document.querySelectorAll('canvas')]
  .filter((canvas) => canvas.matches('.current figure:not([hidden]) *')).map((canvas) => {
    const cell = Math.min(canvas.width / 8, canvas.height / 4);
    const context = canvas.getContext('2d');
    return context && context.getImageData(canvas.width / 2 + 1.2 * cell, canvas.height / 2 + 0.2 * cell, 1, 1).data.join();
  }));

runTests({
  async 'markup in a name, a renderer, a purpose and a log stays text'() {
    await browser.open(small);
    await reads(/wrong/);
    equal((await browser.texts('dd'))[0], MARKUP);
    equal((await shownCases())[0], MARKUP);
    ok((await browser.texts('.listing td')).filter((text) => text === MARKUP).length === 2);
    ok((await browser.texts('pre')).includes(MARKUP));
    equal((await browser.texts('.command'))[0], `gnomon run '${MARKUP.replace("'", "'\\''")}'`);
    equal(await browser.run(() => 'hacked' in window), false);
    deepEqual(browser.requests.filter((url) => !/^(file|data):/.test(url)), []);
  },

  async 'failures are grouped by diagnosis, the largest group first'() {
    await browser.open(small);
    deepEqual(await browser.texts('h3'), ['2 A common fault', '1 A rare fault', '1 The driver crashed']);
    deepEqual(await shownCases(), [MARKUP, 'second', 'alone', 'dies']);
  },

  async 'the values of every plane are read under the pointer and the cursor'() {
    await browser.open(small);
    await reads(/^\(5, 2\) +expected 1 +actual 254 +wrong$/);
    match((await browser.texts('.current .legend'))[0], /^wrong: 1free: 1Stencil:1254$/);
    await browser.click('.current canvas');
    await browser.mouse('Moved', '.current canvas', [-0.625, -0.125]);
    await reads(/^\(1, 1\) +expected 1 +actual 1 +free$/);
    await browser.press('ArrowRight', 'ArrowDown');
    await reads(/^\(2, 2\) +expected 1 +actual 1$/);
    await browser.press('w');
    await reads(/^\(5, 2\)/);
    await browser.press('p');
    await reads(/expected \(200, 100, 50, 0\) +actual \(1, 2, 3, 4\)/);
    await browser.press('p');
    await reads(/expected 1.00000000 \(0xffffff\) +actual 0.25000001 \(0x400000\)/);
  },

  async 'the reader chooses a sample, and the cursor stays on its pixel'() {
    await browser.open(samples);
    await reads(/^\(1, 0\) +expected 1.00000000 \(0xffff\) +actual 0.00000000 \(0x0000\) +wrong$/);
    deepEqual(await browser.texts('.planes button'), ['end: depth, by sample', '1', '3']);
    await browser.press('s');
    await reads(/^\(1, 0\) .*actual 1.00000000 \(0xffff\)$/);
    deepEqual(await browser.texts('.samples [aria-pressed=true]'), ['3']);
    await browser.click('.samples button');
    await reads(/wrong$/);
  },

  async 'views, blink and zoom change the picture'() {
    await browser.open(small);
    await reads(/wrong/);
    await browser.press('p');
    await reads(/200/);
    const [expected, actual, wrong] = ['200,100,50,255', '1,2,3,255', '255,40,60,255'];
    deepEqual(await colorsAtWrongPixel(), [expected, actual, wrong]);
    for (const [key, color] of [['2', expected], ['3', actual], ['4', wrong], ['5', '38,38,38,255']]) {
      await browser.press(key);
      deepEqual(await colorsAtWrongPixel(), [color]);
    }
    await browser.press('b');
    for (const color of [actual, expected, actual]) await until(colorsAtWrongPixel, ([shown]) => shown === color);
    await browser.press('1');
    const [fitted] = await browser.texts('.current .zoom');
    await browser.press('+');
    ok(parseFloat((await browser.texts('.current .zoom'))[0]) > 1.5 * parseFloat(fitted));
    await browser.press('0');
    deepEqual(await browser.texts('.current .zoom'), [fitted]);
  },

  async 'the keyboard walks the cases and filters them'() {
    await browser.open(small);
    await browser.press('j', 'j', 'k');
    deepEqual(await browser.texts('.current[open] b'), ['second']);
    await browser.press('/', ...'RARE');
    deepEqual(await shownCases(), ['alone']);
    await browser.enter('[type=search]', 'l*ing');
    deepEqual([await shownCases(), await listedCases()], [[], ['lacking']]);
    await browser.enter('[type=search]', '');
    await browser.click('[value=fail]');
    deepEqual([await shownCases(), await listedCases()], [['dies'], ['dies', 'fine', 'lacking']]);
  },

  async 'the theme follows the system and the key t'() {
    const background = () => browser.run(() => getComputedStyle(document.body).backgroundColor);
    await browser.open(small, { dark: true });
    equal(await background(), 'rgb(20, 22, 26)');
    await browser.press('t');
    equal(await background(), 'rgb(255, 255, 255)');
  },

  async 'failures can be read without scripts'() {
    await browser.open(small, { scripts: false });
    deepEqual(await shownCases(), [MARKUP, 'second', 'alone', 'dies']);
    deepEqual(await browser.texts('.filter'), []);
    match((await browser.texts('.mismatch p'))[0], /stencil: 1 wrong pixel/);
    await until(() => browser.run(() => document.images[0].naturalWidth), (width) => width === 8);
  },

  async 'a large report is small, and loads and builds only what is shown'() {
    ok(readFileSync(`${scratch}/large/index.html`, 'utf8').length < 2e6);
    await browser.open(large);
    await reads(/wrong/);
    ok(browser.requests.length < 15, browser.requests.join());
    equal((await listedCases()).length, 250);
    await browser.click('[id="page:more"]');
    equal((await listedCases()).length, 500);
    await browser.enter('[type=search]', 'good.19999 random');
    deepEqual(await listedCases(), ['good.19999']);
  },

  async 'the matrix puts common failures first and leads to each report'() {
    await browser.open(matrix);
    deepEqual((await shownCases()).slice(0, 3), ['second', 'alone', MARKUP]);
    deepEqual((await browser.texts('.case td')).slice(0, 4), ['fail', 'fail', 'fail', '']);
    deepEqual((await browser.texts('.listing td')).slice(0, 4), ['fine', 'pass', '', MARKUP]);
    ok((await browser.texts('dd'))[0].includes(MARKUP));
    equal(await browser.run(() => 'hacked' in window), false);
    await until(() => browser.run(() => document.images[0].naturalWidth), (width) => width === 8);
    const { loads } = browser;
    await browser.click('.case a');
    await until(() => browser.loads > loads);
    await browser.sees('.current[open] b', /^second$/);
  },

  async 'the pictures stand in for values that are missing'() {
    rmSync(`${scratch}/small #1/images/second/end.stencil.js`);
    await browser.open(`${small}#second`);
    await browser.sees('.current > p.quiet', /^Only the pictures are shown/);
    equal((await browser.texts('.current img')).length, 9);
  },
}, browser);
