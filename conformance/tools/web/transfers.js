// The viewer's requests to conformance/tools/view, and the files that it takes and gives.
import { make } from './dom.js';
import { fileOf, sceneText } from './scene_file.js';
import { objectsOf } from './scene.js';
import { tar } from './tar.js';

const MAX_NAME_BYTES = 96; // As in view/scene_store.cc.

/** @type {Map<string, [string, Blob][]>} The files of each uploaded model, by the name that a scene gives it. */
const uploads = new Map();

/**
 * @param {string} action
 * @param {Record<string, string | number>} parameters
 * @param {BodyInit} body
 */
export async function ask(action, parameters, body) {
  const query = new URLSearchParams(Object.entries(parameters).map(([key, value]) => [key, String(value)]));
  const response = await fetch(`${action}?${query}`, { method: 'POST', body }).catch(() => {
    throw new Error('gnomon view does not answer; it may have ended');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * One that every system's files may have, in the user's own script.
 * @param {string} name
 */
function portableName(name) {
  const letters = [...name.normalize().replace(/[^\p{L}\p{M}\p{N}._-]/gu, '_')];
  while (new Blob(letters).size > MAX_NAME_BYTES) letters.shift();
  return letters.join('').replace(/^[.-]/, '_');
}

/**
 * Returns the keys that give an object this model, in the place and at the size of a built-in shape.
 * @param {File[]} files One model: a file, or a .coor and .poly pair.
 * @param {number} limit In bytes.
 * @returns {Promise<import('./scene.js').SceneObject>}
 */
export async function uploadModel(files, limit) {
  const pair = [/\.coor$/i, /\.poly$/i].flatMap((half) => files.filter(({ name }) => half.test(name)).slice(0, 1));
  if (files.length !== (pair.length > 0 ? 2 : 1) || pair.length === 1) throw new Error('choose one file, or a .coor and .poly pair');
  const parts = pair.length > 0 ? pair : files;
  if (new Blob(parts).size > limit) throw new Error(`${parts[0].name}: a model may be at most ${limit / 2 ** 20} MiB`);
  const copies = await Promise.all(parts.map(async (file) => new Blob([await file.arrayBuffer()]))); // Files on disk may change.
  const parameters = { name: portableName(parts[0].name), ...(pair.length > 0 ? { poly: copies[0].size } : {}) };
  /** @type {{ name: string, middle: number[], size: number, traits: import('./scene.js').Traits }} */
  const { name, middle, size, traits } = await (await ask('upload', parameters, new Blob(copies))).json();
  uploads.set(name, copies.map((copy, i) => [i === 0 ? name : name.replace(/coor$/i, 'poly'), copy]));
  return { mesh: name, traits, fit: { scale: 1 / size, translate: middle.map((each) => -each / size) } };
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
function download(name, contents) {
  const href = URL.createObjectURL(contents);
  make('a', { href, download: name }).click();
  window.setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * With the uploaded models that it uses, if any.
 * @param {import('./scene.js').Scene} scene
 * @param {string} stem
 */
export async function saveScene(scene, stem) {
  const text = sceneText(scene);
  const models = [...new Set(objectsOf(scene).map(({ object }) => object.mesh || ''))].flatMap((mesh) => uploads.get(mesh) || []);
  await ask('png', { source: 'oracle' }, text); // A scene that gnomon would refuse is not saved.
  if (models.length === 0) download(`${stem}.json`, new Blob([text], { type: 'application/json' }));
  else download(`${stem}.tar`, tar([['scene.json', new Blob([text])], ...models]));
}

/**
 * @param {import('./scene.js').Scene} scene
 * @param {string} stem
 * @param {{ frames: number, fps: number, source: string }} film
 * @param {(frame: number) => void} onFrame
 */
export async function saveSequence(scene, stem, { frames, fps, source }, onFrame) {
  const start = fileOf(scene);
  /** @type {[string, Blob][]} */
  const files = [];
  for (let i = 0; i < frames; ++i) {
    onFrame(i);
    const response = await ask('png', { source }, JSON.stringify({ ...start, time: (start.time || 0) + i / fps }));
    files.push([`frame-${String(i).padStart(5, '0')}.png`, await response.blob()]);
  }
  download(`${stem}-frames.tar`, tar(files));
}
