// The report and the matrix, from file://. Most are those of sample_reports.cc.
import { deepEqual, equal, match, ok } from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Browser, until } from './browser.js';
import { build, launch, runTests, scratch, succeed } from './support.js';

const MARKUP = '</script><script>window.hacked = "a\'b"</script>{{x}}';

succeed(`${build}/tests/sample_reports`, scratch);
/** @param {string} folder */
const pageIn = (folder) => pathToFileURL(`${scratch}/${folder}/index.html`).href;
const [small, large, samples, depths, known] = ['small #1', 'large', 'samples', 'depths', 'known'].map(pageIn);
const firstRelease = fileURLToPath(new URL('../../cli/testdata/0.1.0', import.meta.url));
const [matrix, twins] = ['matrix', 'twins'].map((name) => pathToFileURL(`${scratch}/${name}.html`).href);
const browser = new Browser(scratch);

/** @param {string[]} args */
const gnomon = (...args) => launch(`${build}/gnomon`, ...args).status;

/** @param {RegExp} pattern */
const reads = (pattern) => browser.sees('.current .readout', pattern);
const shownCases = () => browser.texts('.case b');
const listedCases = () => browser.texts('.listing td:first-child');
const verdictCounts = async () => (await browser.texts('.filter label')).map((text) => text.trim());
const filterWords = () => browser.run(() => document.querySelectorAll('input')[0].value);
const goBack = () => browser.loading(() => browser.back());

/** @param {string} ending What follows the file's name. */
const addressIs = (ending) => until(() => browser.run(() => location.search + location.hash), (found) => found === ending);

/** @param {string} name The current case, whose name is on the screen with nothing over it. */
async function isInView(name) {
  const found = await browser.run(async () => {
    for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
    const [label] = document.querySelectorAll('.current b, .current > td:first-child');
    const { x, y } = label.getBoundingClientRect();
    return [label.textContent, label.contains(document.elementFromPoint(x + 12, y + 3))];
  });
  deepEqual(found, [name, true]);
}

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
    await reads(/^\(5, 2\) +expected 1 +actual 254 +permitted 1 +wrong$/);
    match((await browser.texts('.current .legend'))[0], /^wrong: 1free: 1Stencil:1254$/);
    await browser.click('.current canvas');
    await browser.mouse('Moved', '.current canvas', [-0.625, -0.125]);
    await reads(/^\(1, 1\) +expected 1 +actual 1 +permitted .* +free$/);
    await browser.press('ArrowRight', 'ArrowDown');
    await reads(/^\(2, 2\) +expected 1 +actual 1 +permitted 1$/);
    await browser.press('w');
    await reads(/^\(5, 2\)/);
    await browser.press('p');
    await reads(/expected \(200, 100, 50, 0\) +actual \(1, 2, 3, 4\)/);
    await browser.press('p');
    await reads(/expected 1 +actual 0.25000003 /);
  },

  async 'any pixel shows what was permitted there'() {
    await browser.open(small);
    for (const permitted of ['0 to 2 or 200 or 255', '(199 to 201, 100, 0 to 255, 0 to 1)', '0.50000006 to 1']) {
      await reads(/^\(5, 2\).*wrong$/);
      await browser.mouse('Moved', '.current canvas', [-0.625, -0.125]);
      ok((await reads(/^\(1, 1\)/)).includes(` permitted ${permitted} `), permitted);
      await browser.press('p');
    }
  },

  async 'a depth is printed as the judge prints it'() {
    const lines = readFileSync(`${scratch}/depths/depths.txt`, 'utf8').trim().split('\n').map((line) => line.split('\t'));
    await browser.open(depths);
    for (let format = 0; format < 3; ++format) {
      await reads(/^\(0, 0\)/);
      const readouts = await browser.run(() => Array.from({ length: 300 }, () => {
        const text = document.querySelectorAll('.readout')[0].textContent;
        document.querySelectorAll('.panes')[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowRight' }));
        return text;
      }));
      deepEqual(readouts, lines.splice(0, 300).map(([depth, permitted], x) =>
        `(${x}, 0)   expected ${depth}   actual ${depth}   permitted ${permitted}`));
      await browser.press('p');
    }
  },

  async 'in a real run, the inspector and the judge say the same of the first wrong pixel'() {
    equal(gnomon('run', `${firstRelease}/scenes`, '--goldens', `${firstRelease}/goldens`, '--driver', 'reference',
      '--inject', 'F3', '--no-diagnosis', '--out', 'real'), 1);
    await browser.open(pageIn('real'));
    for (const plane of ['stencil', 'color']) {
      const words = await browser.sees('.current .shown p', RegExp(`, ${plane}: `));
      const [, pixel, actual, permitted] = /first, (.*), is (.*); permitted: (.*)/.exec(words) || [];
      await until(() => browser.texts('.current .readout'), ([text]) =>
        text.startsWith(pixel) && text.endsWith(`   actual ${actual}   permitted ${permitted}   wrong`));
      await browser.press('p');
    }
  },

  async "an engine's mask shows what was permitted"() {
    const scene = `${firstRelease}/scenes/box.json`;
    equal(gnomon('render', scene, '--out', 'masks/box'), 0);
    equal(gnomon('judge', scene, '--masks', 'masks', '--polarity', 'shadow=0', '--out', 'engine'), 1);
    await browser.open(pageIn('engine'));
    await reads(/expected 0 +actual 1 +permitted 0 +wrong$/);
    await browser.mouse('Moved', '.current canvas', [-0.72, -0.47]);
    await reads(/permitted 0 to 1 +free$/);
  },

  async 'a run of version 0.1.0 is merged, and shows its values without the permitted ones'() {
    equal(gnomon('report', 'merge', `${firstRelease}/report`, '--out', 'old'), 1);
    await browser.open(`${pageIn('old')}#scenes/box.json`);
    await isInView('scenes/box.json');
    await reads(/^\(\d+, \d+\) +expected \d+ +actual \d+ +wrong$/);
  },

  async 'the reader chooses a sample, and the cursor stays on its pixel'() {
    await browser.open(samples);
    await reads(/^\(1, 0\) +expected 1 +actual 0 +permitted 1 +wrong$/);
    deepEqual(await browser.texts('.planes button'), ['end: depth, by sample', '1', '3']);
    await browser.press('s');
    await reads(/^\(1, 0\) .*actual 1 +permitted 1$/);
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

  async 'a reload keeps the filter, and the case that was clicked in view'() {
    for (const width of [1280, 400]) {
      await browser.open(large, { width });
      await browser.enter('[type=search]', 'bad.4');
      await browser.click('[value=pass]');
      await browser.click('[id="bad.470"] summary');
      await addressIs('?filter=bad.4&hide=pass#bad.470');
      await browser.run(() => scrollTo(0, 0));
      await browser.reload();
      await isInView('bad.470');
      deepEqual([await filterWords(), await browser.texts('.filter output')], ['bad.4', ['111 of 20500']]);
      deepEqual(await browser.texts('.case[open] b'), ['bad.470']);
    }
  },

  async 'the address follows the case that is open'() {
    await browser.open(small);
    await reads(/wrong/);
    await addressIs('');
    await browser.click('#second summary');
    await addressIs('#second');
    await browser.click('#dies .command');
    await addressIs('#dies');
    await browser.click('#dies summary');
    await addressIs('');
    await browser.press('k');
    await addressIs('#alone');
    await browser.enter('[type=search]', 'common');
    await addressIs('?filter=common');
  },

  async 'a link leads to any case, past the filter, and Back returns'() {
    await browser.open(`${large}?filter=bad#good.12345`);
    await isInView('good.12345');
    await addressIs('#good.12345');
    await browser.click('[id="page:earlier"]');
    equal((await listedCases()).length, 500);

    await browser.open(`${small}#second`);
    await browser.click('.listing a[href="#lacking"]');
    await addressIs('#lacking');
    await isInView('lacking');
    await browser.back();
    await addressIs('#second');
    await isInView('second');
    await browser.open(`${small}#${encodeURIComponent(MARKUP)}`);
    await isInView(MARKUP);
    await browser.open(`${small}#100%`);
    deepEqual(await browser.texts('.missing'), ['This page has no case 100%.']);
  },

  async 'keys act only on cases that the filter shows'() {
    await browser.open(`${small}#alone`);
    await reads(/wrong/);
    await browser.press('/', ...'common', 'Enter', '4', 'c');
    deepEqual(await browser.run(() => ['[aria-pressed=true][data-key]', '.copy']
      .map((part) => document.querySelectorAll(`#alone ${part}`)[0].textContent)), ['Side by side', 'Copy']);
    await browser.press('j');
    await isInView(MARKUP);
    await browser.press('j', 'j');
    await isInView('second');
  },

  async 'counts follow the filter'() {
    await browser.open(small);
    deepEqual(await verdictCounts(), ['1 crash', '3 fail', '1 pass', '1 unsupported']);
    await browser.enter('[type=search]', 'second');
    deepEqual(await verdictCounts(), ['0 crash', '1 fail', '0 pass', '0 unsupported']);
    deepEqual(await browser.texts('h3, .filter output'), ['1 of 6', '1 of 2 A common fault']);
    await browser.enter('[type=search]', 'rare');
    deepEqual([await shownCases(), await listedCases()], [['alone'], ['alone']]);
    await browser.click('[value=fail]');
    deepEqual(await browser.texts('[value=fail] + *, .unmatched, h2'), [' 1 fail', 'No case matches the filter.']);
  },

  async 'a known cause comes first, in the header too'() {
    await browser.open(known);
    deepEqual((await browser.texts('header dt, header dd')).slice(0, 4),
      ['Known here', '1 case: Cracks on edges.', 'Not known', '2 cases']);
    deepEqual(await browser.texts('h3'), ['1 Known on this device: Cracks on edges.', '2 Trigger: a draw']);
    deepEqual((await browser.texts('.group')).map((text) => text.includes('a draw')), [false, true]);
    await browser.click('header dd:nth-of-type(2) a');
    await addressIs('#new.1');
    await isInView('new.1');
  },

  async 'the header does not call a known failure unexplained'() {
    equal(gnomon('run', 'ties.shared.long_edge', '--driver', 'osmesa:softpipe', '--diagnosis-seconds', '0.001', '--out', 'cracks'), 1);
    await browser.open(pageIn('cracks'));
    const [header] = await browser.texts('header');
    match(header, /Known here1 case: Cracks on shared edges/);
    ok(!/No bug|Not known/.test(header), header);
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
    deepEqual((await browser.texts('.case td')).slice(0, 4), ['failA common fault', 'failA fault', 'failA rare fault', '']);
    deepEqual((await browser.texts('.listing td')).slice(0, 4), ['fine', 'pass', '', MARKUP]);
    ok((await browser.texts('dd'))[0].includes(MARKUP));
    equal(await browser.run(() => 'hacked' in window), false);
    await until(() => browser.run(() => document.images[0].naturalWidth), (width) => width === 8);
    await browser.loading(() => browser.click('.case a'));
    await browser.sees('.current[open] b', /^second$/);
  },

  async 'the matrix tells the columns of one driver apart'() {
    await browser.open(twins);
    const names = ['no injected fault, 1.0', 'no injected fault, 2.0, no MODE', 'no injected fault, 2.0, MODE=fast', 'fault F3']
      .map((distinction) => `twin ${distinction}`);
    for (const selector of ['.devices dt', '.matrix th[title]', '.listing th[title]']) deepEqual(await browser.texts(selector), names);
    await browser.open(matrix);
    deepEqual(await browser.texts('.matrix th[title]'), ['small', 'large']);
  },

  async 'the matrix is filtered as a report is'() {
    await browser.open(twins);
    deepEqual(await verdictCounts(), ['3 fail', '1 warn', '1 pass']);
    for (const words of ['known edges', 'old fail', 'old pass']) {
      await browser.enter('[type=search]', words);
      deepEqual([await shownCases(), await verdictCounts()], [['old'], ['1 fail', '0 warn', '0 pass']]);
    }
    await browser.enter('[type=search]', '');
    await browser.click('[value=fail]');
    deepEqual([await shownCases(), await listedCases()], [['so so'], ['all well']]);
  },

  async 'Back keeps the filter and the row of the matrix'() {
    for (const width of [1280, 400]) {
      await browser.open(matrix, { width });
      await browser.enter('[type=search]', 'bad.4');
      await browser.loading(() => browser.click('[href$="#bad.420"]'));
      await goBack();
      deepEqual([await filterWords(), (await shownCases()).length], ['bad.4', 111]);
      await isInView('bad.420');
    }
  },

  async 'the matrix leads to passing cases'() {
    await browser.open(twins);
    for (const [selector, name] of [['.case [href*="#so"]', 'so so'], ['.listing [href*="html#all"]', 'all well']]) {
      await browser.loading(() => browser.click(selector));
      await isInView(name);
      await goBack();
      await isInView(name);
    }
  },

  async 'the pictures stand in for values that are missing'() {
    rmSync(`${scratch}/small #1/images/second/end.stencil.js`);
    await browser.open(`${small}#second`);
    await browser.sees('.current > p.quiet', /^Only the pictures are shown/);
    equal((await browser.texts('.current img')).length, 9);
  },
}, browser);
