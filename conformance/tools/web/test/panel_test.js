// The viewer's panel: what it offers, and that its fields tell of one scene.
import { deepEqual, equal, notEqual, ok } from 'node:assert/strict';
import { runTests, scenes } from './support.js';
import { ROOM, browser, drag, rest, savedRoom, set, shown, upload, view, written } from './viewer_support.js';

// One for each rule of choices.js.
const DEMANDING = ['glass', 'invisible_caster', 'planar', 'radius_scissor', 'no_stencil/lightmaps', 'no_stencil/light_polygons',
  'skinned', 'surfaces/window', 'surfaces/soft'];

/** Runs in the page. Tries what the panel offers, under each technique, and returns what gnomon refused. */
async function tryAllOffers() {
  const { fetch } = window;
  window.fetch = (url, init) => fetch(url, { ...init, body: JSON.stringify({ ...JSON.parse(String(init && init.body)), size: [16, 16] }) });
  /** @type {string[]} */
  const refused = [];
  /** @type {(selector: string, then?: () => Promise<void>) => Promise<void>} Gives each value to each match, and ends with the first. */
  const vary = async (selector, then) => {
    for (const input of document.querySelectorAll(selector)) {
      const isList = input instanceof HTMLSelectElement;
      const [key, start] = isList ? ['value', input.value] : ['checked', Reflect.get(input, 'checked')];
      const others = isList ? [...input.options].map(({ value }) => value).filter((value) => value !== start) : [!start];
      for (const value of [...others, start]) {
        const gone = isList && ![...input.options].some((option) => option.value === value);
        if (gone || !input.isConnected || (input.matches(':disabled') && !then)) continue;
        Object.assign(input, { [key]: value }).dispatchEvent(new Event('input', { bubbles: true }));
        while (document.body.getAttribute('aria-busy') === 'true') await new Promise((resolve) => setTimeout(resolve));
        const error = document.querySelector('#error:not([hidden])');
        if (error) refused.push(`${input.ariaLabel} ${value}: ${error.textContent}`);
        if (then) await then();
      }
    }
  };
  const objects = () => vary('#object', () => vary('#object-controls :is([type=checkbox], [aria-label=Volume])'));
  const shadows = () => vary('#shadow-controls :is(input, select):not([aria-label=Technique])');
  await vary('[aria-label=Technique]', () => shadows().then(objects));
  await vary('[aria-label=Samples]', () => vary('[aria-label=Look], [aria-label=Softness]'));
  await objects();
  return refused;
}

/** @param {string} label */
const offered = (label) => browser.run((selector) =>
  [...document.querySelectorAll(selector)].map((option) => option.textContent), `[aria-label="${label}"] option`);

runTests({
  async 'gnomon draws all that the panel offers'() {
    const objects = [{ shape: 'sphere' }];
    const shadow = { copy_depth: true, deferred: true };
    const own = [{ window: true, samples: 2, shadow, objects }, { shadow: { deferred: false }, objects }]
      .map((scene, i) => written(`${i}.json`, JSON.stringify({ lights: [{ type: 'point', position: [1, 5, 2] }], ...scene })));
    for (const file of [...own, ...DEMANDING.map((name) => `${scenes}/${name}.json`)]) {
      await view([file]);
      deepEqual([file, await browser.run(tryAllOffers)], [file, []]);
    }
  },

  async 'the panel leaves out only what the scene cannot do'() {
    await view([`${scenes}/glass.json`]);
    deepEqual([await offered('Look'), await offered('Technique')], [['additive'], ['volumes', 'planar', 'none']]);
    deepEqual(await browser.texts('.modes, #source'), []);
    await view([`${scenes}/no_stencil/lightmaps.json`]);
    await browser.enter('#object', '1');
    deepEqual([await offered('Technique'), await shown('object', 'Show shadow')], [[], []]);
    await view([ROOM]);
    await set('shadow', 'Technique', 'planar');
    await browser.enter('#object', '1');
    const shapes = await offered('Model');
    ok(shapes.includes('box') && !shapes.includes('torus_knot'));
    await browser.enter('#object', '3');
    ok((await offered('Model')).includes('torus_knot'));
  },

  async 'a textured object takes a model without texture coordinates'() {
    const material = { texture: { checker: [[1, 1, 1], [0, 0, 0]] } };
    await view([written('textured.json', JSON.stringify({ objects: [{ shape: 'box', material }] }))]);
    await browser.enter('#object', '1');
    await upload(written('bare.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'));
    deepEqual([await shown('object', 'Model'), await browser.texts('.error')], [['bare.obj'], []]);
  },

  async 'an object is scaled in proportion'() {
    await view([ROOM]);
    await browser.enter('#object', '2');
    deepEqual(await shown('object', 'Scale'), ['6', '6']);
    for (const typed of ['0', '3']) await set('object', 'Scale', typed);
    const { scale } = (await savedRoom()).objects[1];
    deepEqual(Array.isArray(scale) && scale.map((factor) => factor.toFixed(9)), ['0.800000000', '3.000000000', '0.800000000']);
  },

  async 'fields that show one value agree'() {
    await view([ROOM]);
    await browser.enter('#object', '5');
    await set('light', 'Position x', '2.5');
    deepEqual(await shown('object', 'Position x'), ['2.5', '2.5']);
    await set('object', 'Spin x', '720');
    deepEqual(await shown('object', 'Spin x'), ['720', '720']);
    for (const [typed, taken] of [['5', '1'], ['', '1']]) {
      await browser.click('[type=number][aria-label=Density]');
      await set('light', 'Density', typed);
      await browser.press('Tab');
      deepEqual(await shown('light', 'Density'), [taken, taken]);
    }
    await browser.click('#time');
    await browser.enter('#time', '');
    await browser.press('Tab');
    equal(await browser.run(() => Reflect.get(document.querySelectorAll('#time')[0], 'value')), '1.5');

    const matrix = [[1, 0, 0, 0.5], [0, 1, 0, 0], [0, 0, 1, 0]];
    await view([written('matrix.json', JSON.stringify({ objects: [{ shape: 'box', matrix }] }))]);
    await browser.enter('#object', '1');
    deepEqual(await shown('object', 'Position x'), ['0.5', '0.5']);
    await drag([0.1, 0], 8);
    await rest();
    notEqual((await shown('object', 'Position x'))[1], '0.5');
  },
}, browser);
