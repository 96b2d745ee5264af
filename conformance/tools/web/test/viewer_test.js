// The viewer, held to what `gnomon render` draws from the files that it saves.
import { deepEqual, equal, match, notDeepEqual, notEqual, ok } from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { until } from './browser.js';
import { build, runTests, scenes, scratch, succeed } from './support.js';
import { ROOM, browser, drag, expectPictureOf, holdAnswers, inSight, release, rest } from './viewer_support.js';
import { saved, savedRoom, set, shown, upload, view, written } from './viewer_support.js';

/** @type {(height: number, x?: number) => string} An OBJ file of a tetrahedron that is 100 wide. */
const fin = (height, x = 0) =>
  `v ${x - 50} 0 0\nv ${x + 50} 0 0\nv ${x} ${height} 20\nv ${x} 0 60\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n`;

/** Unpacks the download, and returns its scene. */
async function savedWithModels() {
  succeed('tar', 'xf', await saved('#save-scene', 'wood_room.tar'));
  return readFileSync(`${scratch}/scene.json`, 'utf8');
}

/** Reloads, and says whether the page asked first. If it does, the answer is to stay. */
async function asksOnReload() {
  const { loads } = browser;
  const reloading = browser.send('Page.reload').catch(() => undefined);
  const stay = () => browser.send('Page.handleJavaScriptDialog', { accept: false }).then(() => 'asked', () => '');
  const outcome = await until(() => (browser.loads > loads ? 'loaded' : stay()));
  await reloading;
  await rest();
  return outcome === 'asked';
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
    await set('object', 'Model', 'torus_knot');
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
    await upload(written('my "fin".obj', fin(50)));
    deepEqual(await shown('object', 'Model'), ['my__fin_.obj']);
    await browser.enter('#object', '4');
    await upload(written('pair.poly', '1\na 1 2 3\n'), written('pair.coor', '3\n1,0,0,0\n2,1,0,0\n3,0,1,0\n'));
    match(await savedWithModels(), /"my__fin_\.obj"[^]*"pair\.coor"/);
    await expectPictureOf(`${scratch}/scene.json`);
  },

  async 'uploads with one name, or with names that are not ASCII, all stay, and a refused one withdraws none'() {
    await view([ROOM]);
    const names = ['fin.obj', 'fin.obj', '\u732b.obj', '\u72ac.obj'];
    for (const [i, name] of names.entries()) {
      await browser.enter('#object', String(i + 2));
      await upload(written(name, fin(20 * (i + 1))));
    }
    await upload(written('fin.obj', 'f 1 2 3\n'));
    await browser.sees('#upload-status.error', /^fin\.obj: /);
    ok(await inSight('#upload-status'));
    const kept = [...(await savedWithModels()).matchAll(/"mesh": "(.*)"/g)].map(([, name]) => name);
    deepEqual(kept, ['fin.obj', 'fin-2.obj', ...names.slice(2)]);
    deepEqual(kept.map((name) => readFileSync(`${scratch}/${name}`, 'utf8')), [20, 40, 60, 80].map((height) => fin(height)));
    await expectPictureOf(`${scratch}/scene.json`);
  },

  async 'a model far from its origin is fitted, and turns and grows about its middle'() {
    const [near, far] = [written('near.obj', fin(80)), written('far.obj', fin(80, 3e7))];
    const grow = async () => {
      await set('object', 'Scale', '1.5');
      await set('object', 'Spin y', '30');
      await browser.enter('#time', '2');
    };
    await view([ROOM]);
    await browser.enter('#object', '3');
    await upload(near);
    await grow();
    await savedWithModels();
    await browser.enter('#object', '3');
    await upload(far);
    await expectPictureOf(`${scratch}/scene.json`);

    await savedWithModels();
    await view([`${scratch}/scene.json`]);
    await browser.enter('#object', '3');
    deepEqual([await shown('object', 'Model'), await shown('object', 'Scale')], [['far.obj'], ['1.5', '1.5']]);

    for (const model of [near, far]) {
      await view([model]);
      await expectPictureOf(model);
      await browser.enter('#object', '1');
      equal((await shown('object', 'Position x'))[1], '0');
      await grow();
      if (model === near) await saved('#save-scene', 'near.obj.json');
    }
    await expectPictureOf(`${scratch}/near.obj.json`);
  },

  async "a model's own animation plays, and is saved with the scene"() {
    const rig = `${scenes}/../../reference/mesh/testdata/rig.gltf`;
    await view([rig]);
    await browser.enter('#time', '1');
    await expectPictureOf(rig, '--time', '1');
    await expectPictureOf(await saved('#save-scene', 'rig.gltf.json'));
  },

  async 'a reload asks about edits that were not saved, and about nothing else'() {
    await view([ROOM]);
    await browser.click('canvas', [-0.21, 0]);
    await browser.enter('#time', '3');
    equal(await asksOnReload(), false);
    await browser.click('canvas');
    await set('light', 'Density', '0.9');
    equal(await asksOnReload(), true);
    deepEqual(await shown('light', 'Density'), ['0.9', '0.9']);
    await savedRoom();
    equal(await asksOnReload(), false);
  },

  async 'Space plays, and presses only a control that Tab has reached'() {
    await view([ROOM]);
    await browser.click('#reset');
    await set('light', 'Density', '0.9');
    await browser.press(' ');
    await browser.sees('#play', /Pause/);
    await browser.click('[aria-label="Two-sided"]');
    await browser.press(' ');
    await browser.sees('#play', /Play/);
    deepEqual([await shown('light', 'Density'), (await savedRoom()).shadow.two_sided], [['0.9', '0.9'], false]);
    await browser.press('Tab', ' ');
    await until(() => shown('light', 'Density'), ([value]) => value === '0.5');
    deepEqual(await browser.texts('#play'), ['Play']);
  },

  async 'a verdict goes with the first edit, and one that an edit overtook is never shown'() {
    await view([ROOM, '--driver', 'reference', '--inject', 'F3']);
    await browser.enter('#layer', 'stencil-0');
    await rest();
    const judged = async () => /fail|pass|wrong/.test((await browser.texts('#result .verdict, #layer, .legend')).join());
    ok(await judged());
    await holdAnswers();
    await set('light', 'Position x', '2');
    ok(!(await judged()));
    await browser.sees('#waiting', /Drawing/);
    ok(await inSight('#waiting'));
    await release();
    await browser.sees('#waiting', /Judging/);
    await set('light', 'Position x', '1');
    await release();
    await browser.sees('#waiting', /Drawing/);
    ok(!(await judged()));
    await until(() => release().then(judged));
    deepEqual(await browser.texts('#waiting'), []);
  },

  async 'a scene that cannot be drawn has no verdict, and its error is in sight'() {
    const { stop } = await view([ROOM, '--driver', 'reference']);
    await set('light', 'Position x', '1e20');
    await browser.sees('#error', /translate/);
    await browser.enter('#object', '5');
    await rest();
    ok(await inSight('#error'));
    deepEqual(await browser.texts('#result .verdict'), ['unjudged']);
    await set('light', 'Position x', '1');
    await browser.sees('#result', /^pass/);
    deepEqual(await browser.texts('#error'), []);

    await stop();
    await browser.send('Emulation.setDeviceMetricsOverride', { width: 500, height: 600, deviceScaleFactor: 1, mobile: false });
    await browser.click('#save-scene');
    await browser.sees('#save-status', /does not answer/);
    await browser.click('[aria-label="Two-sided"]');
    await browser.sees('#error', /does not answer/);
    ok(await inSight('#error') && await inSight('#save-status'));
    deepEqual(await browser.texts('#result .verdict'), ['unjudged']);
    await browser.send('Emulation.setDeviceMetricsOverride', { width: 1280, height: 860, deviceScaleFactor: 1, mobile: false });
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
