// The viewer, held to what `gnomon render` draws from the files that it saves.
import { deepEqual, equal, match, notDeepEqual, notEqual, ok } from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Browser, until } from './browser.js';
import { build, runTests, scenes, scratch, startViewer, succeed } from './support.js';

const ROOM = `${scenes}/wood_room.json`;
const browser = new Browser(scratch);

const rest = () => until(() => browser.run(() => document.body.getAttribute('aria-busy')), (busy) => busy === 'false');

/** @param {Parameters<typeof startViewer>} args */
async function view(...args) {
  await browser.open((await startViewer(...args)).url);
  await rest();
}

/** @type {(part: string, label: string, value: string) => Promise<unknown>} */
const set = (part, label, value) => browser.enter(`#${part}-controls :not([type=range])[aria-label^="${label}"]`, value);

/**
 * Clicks the button, and returns the path of what it downloads.
 * @param {string} button
 * @param {string} name
 */
async function saved(button, name) {
  const path = `${scratch}/${name}`;
  if (existsSync(path)) rmSync(path);
  await browser.click(button);
  await until(() => existsSync(path) && readFileSync(path, 'base64'));
  return path;
}

/** @returns {Promise<Required<import('../scene.js').Scene>>} */
const savedRoom = async () => JSON.parse(readFileSync(await saved('#save-scene', 'wood_room.json'), 'utf8'));

/**
 * Compares the middle of each pixel in the pane with what `gnomon render` makes of the file.
 * @param {string} file
 */
async function expectPictureOf(file) {
  succeed(`${build}/gnomon`, 'render', file, '--out', 'rendered');
  await browser.enter('#object', '0');
  await rest();
  deepEqual(await browser.texts('#error'), []);
  const unlike = await browser.run(async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
    const { width, height } = image;
    const [pane] = document.querySelectorAll('canvas');
    const shown = pane.getContext('2d');
    const wanted = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
    if (!shown || !wanted) return Infinity;
    wanted.drawImage(image, 0, 0);
    const screen = new Uint32Array(shown.getImageData(0, 0, pane.width, pane.height).data.buffer);
    const cell = Math.min(pane.width / width, pane.height / height);
    return new Uint32Array(wanted.getImageData(0, 0, width, height).data.buffer).filter((color, i) => {
      const x = Math.floor(pane.width / 2 + ((i % width) + 0.5 - width / 2) * cell);
      const y = Math.floor(pane.height / 2 + (Math.floor(i / width) + 0.5 - height / 2) * cell);
      return screen[y * pane.width + x] !== color;
    }).length;
  }, readFileSync(`${scratch}/rendered/color.png`, 'base64'));
  // The cursor's box covers some. Any edit in these tests changes many more.
  ok(unlike < 100, `${unlike} pixels differ`);
}

/** @param {number[]} offset */
async function drag(offset, modifiers = 0) {
  await browser.mouse('Pressed', 'canvas', [0, 0], modifiers);
  for (const type of ['Moved', 'Released']) await browser.mouse(type, 'canvas', offset, modifiers);
}

runTests({
  async 'every control reaches the saved scene, which renders the picture shown'() {
    await view([ROOM]);
    await expectPictureOf(ROOM);
    await browser.click('canvas', [-0.21, 0]);
    await browser.sees('#object-controls', /Show shadow/);
    await set('object', 'Position y', '3');
    await set('object', 'Spin z', '100');
    await set('object', 'Volume', 'translucent');
    await browser.enter('#shape', 'torus_knot');
    await drag([0.1, 0], 8);
    await browser.enter('#object', '4');
    await set('object', 'Volume', 'stencil');
    await browser.click('[aria-label="Show shadow"]');
    await set('light', 'Position x', '2.2');
    await set('light', 'Density', '0.9');
    await set('shadow', 'Method', 'z-fail');
    await drag([0.05, 0.02]);
    await browser.enter('#time', '2');

    const { objects: [, , knot, cross, lamp], camera, shadow, time } = await savedRoom();
    deepEqual([knot.shape, knot.spin, knot.rotate, knot.shadow], ['torus_knot', [45, 45, 100], [20, 10, -145], { volume: 'translucent' }]);
    ok(Array.isArray(knot.translate) && knot.translate[0] > -1 && Math.abs(knot.translate[1] - 3) < 1e-6);
    deepEqual([cross.casts_shadow, cross.shadow, shadow.method, time], [false, {}, 'z-fail', 2]);
    match(JSON.stringify(lamp), /\[0,\[2\.2,3\.9,1\.1\]\],\[4,\[0,4\.1,0\.6\]\].*"shadow_density":0\.9/);
    notDeepEqual(camera.position, [0.35, 3.1, 5.7]);
    await expectPictureOf(`${scratch}/wood_room.json`);

    for (const [label, value] of [['Look', 'additive'], ['Samples', '2'], ['Softness', '2']]) await set('shadow', label, value);
    const soft = await savedRoom();
    deepEqual([soft.samples, soft.shadow.softness], [2, 2]);

    for (const technique of ['planar', 'none']) {
      await set('shadow', 'Technique', technique);
      await expectPictureOf(await saved('#save-scene', 'wood_room.json'));
    }
    await browser.click('#reset');
    await expectPictureOf(ROOM);
  },

  async 'a scene with files renders from wherever it is saved'() {
    for (const name of ['open_meshes.json', 'left_handed.json']) {
      await view([`${scenes}/${name}`]);
      await drag([0.1, 0.05]);
      await expectPictureOf(await saved('#save-scene', name));
    }
  },

  async 'a camera and an object that are raw matrices move'() {
    const matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -4, 1];
    const projection = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.002, -1, 0, 0, -0.2002, 0];
    const camera = { clip_space: 'opengl', projection };
    const raw = { size: [200, 200], matrix_order: 'columns', camera, objects: [{ shape: 'box', matrix }] };
    writeFileSync(`${scratch}/engine.json`, JSON.stringify(raw));
    await view([`${scratch}/engine.json`]);
    await drag([0.1, 0], 8);
    await expectPictureOf(`${scratch}/engine.json`);
    await browser.enter('#object', '1');
    await drag([0.1, 0], 8);
    const [x, y, z] = JSON.parse(readFileSync(await saved('#save-scene', 'engine.json'), 'utf8')).objects[0].matrix[3];
    ok(x > 0.05 && y === 0 && z === -4);
    await expectPictureOf(`${scratch}/engine.json`);
  },

  async 'an uploaded model is shown, and saved beside the scene'() {
    await view([ROOM]);
    await browser.enter('#object', '3');
    writeFileSync(`${scratch}/broken.obj`, 'f 1 2 3\n');
    await rest();
    await browser.choose('#upload', [`${scratch}/broken.obj`]);
    await browser.sees('#error', /^broken\.obj: /);
    writeFileSync(`${scratch}/my "fin".obj`, 'v -50 0 0\nv 50 0 0\nv 0 50 20\nf 1 2 3\n');
    await browser.choose('#upload', [`${scratch}/my "fin".obj`]);
    await browser.sees('#object', /my__fin_\.obj/);
    succeed('tar', 'xf', await saved('#save-scene', 'wood_room.tar'));
    equal(JSON.parse(readFileSync(`${scratch}/scene.json`, 'utf8')).objects[2].scale, 0.01);
    await expectPictureOf(`${scratch}/scene.json`);
  },

  async 'it plays, and a saved sequence is the one that render writes'() {
    await view([ROOM]);
    await browser.enter('#frames', '3');
    succeed('tar', 'xf', await saved('#sequence button', 'wood_room-frames.tar'));
    succeed(`${build}/gnomon`, 'render', ROOM, '--frames', '3', '--out', 'film');
    for (const name of ['frame-00000.png', 'frame-00002.png']) {
      equal(readFileSync(`${scratch}/${name}`, 'base64'), readFileSync(`${scratch}/film/${name}`, 'base64'));
    }
    await browser.click('#play');
    await browser.sees('#rate', /frames\/s/);
    await browser.click('#play');
    await rest();
    notEqual((await savedRoom()).time, 1.5);
    await expectPictureOf(`${scratch}/wood_room.json`);
  },

  async 'a device is judged, and markup in its renderer and in names stays text'() {
    const markup = '<script>window.hacked = "a\'b"<\\script>';
    const file = `${scratch}/${markup}.json`;
    writeFileSync(file, JSON.stringify({ size: [64, 64], objects: [{ shape: 'box', name: `</script>${markup}` }] }));
    await view([file, '--driver', 'gl:llvmpipe'], { force_gl_renderer: `llvmpipe </script>${markup}` });
    ok((await browser.texts('#device'))[0].includes(`llvmpipe </script>${markup}`));
    deepEqual(await browser.texts('h1'), [`${markup}.json`]);
    deepEqual(await browser.texts('#object'), [`none0: </script>${markup}`]);
    deepEqual(await browser.texts('figcaption'), ['Oracle', 'Device', 'Difference']);
    deepEqual(await browser.texts('#result .verdict'), ['pass']);
    equal(await browser.run(() => 'hacked' in window), false);
  },

  async 'a scene whose shadow the judge leaves free is unsupported, with what to change'() {
    const objects = [{ shape: 'sheet', detail: 1, scale: 1e6, casts_shadow: false }, { shape: 'box', translate: [0, 1.5, 0] }];
    const camera = { position: [1, 2, 6], look_at: [0, 0.5, 0], near: 0.01 };
    const lights = [{ type: 'point', position: [2, 6, 1] }];
    writeFileSync(`${scratch}/huge.json`, JSON.stringify({ size: [96, 96], camera, lights, objects }));
    await view([`${scratch}/huge.json`, '--driver', 'reference']);
    await browser.sees('#result', /^unsupported cannot be judged: .* near plane further out/);
  },

  async 'a faulty device fails, shows its wrong pixels and stops the play'() {
    await view([ROOM, '--driver', 'reference', '--inject', 'F3']);
    await browser.sees('#result', /^fail capture "stencil-0", stencil: \d+ wrong/);
    await browser.enter('#layer', 'stencil-0');
    await browser.sees('.legend', /^wrong: \d+.*Stencil:/);
    await browser.press('w');
    await browser.sees('.readout', /oracle \d+ +device \d+ +wrong$/);
    await browser.click('#judge');
    await browser.click('#play');
    await browser.sees('#play', /Play/);
  },
}, browser);
