// What the viewer's tests do in the browser.
import { deepEqual, ok } from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Browser, until } from './browser.js';
import { build, scenes, scratch, startViewer, succeed } from './support.js';

export const ROOM = `${scenes}/wood_room.json`;
export const browser = new Browser(scratch);

export const rest = () => until(() => browser.run(() => document.body.getAttribute('aria-busy')), (busy) => busy === 'false');

/** @param {Parameters<typeof startViewer>} args */
export async function view(...args) {
  await browser.run(() => (window.onbeforeunload = null)); // The last test's edits may go.
  const viewer = await startViewer(...args);
  await browser.open(viewer.url);
  await rest();
  return viewer;
}

/** @type {(part: string, label: string, value: string) => Promise<unknown>} */
export const set = (part, label, value) => browser.enter(`#${part}-controls :not([type=range])[aria-label^="${label}"]`, value);

/**
 * Clicks the button, and returns the path of what it downloads.
 * @param {string} button
 * @param {string} name
 */
export async function saved(button, name) {
  const path = `${scratch}/${name}`;
  if (existsSync(path)) rmSync(path);
  await browser.click(button);
  await until(() => existsSync(path) && readFileSync(path, 'base64'));
  return path;
}

/** @returns {Promise<Required<import('../scene.js').Scene>>} */
export const savedRoom = async () => JSON.parse(readFileSync(await saved('#save-scene', 'wood_room.json'), 'utf8'));

/**
 * Compares the middle of each pixel in the pane with what `gnomon render` makes of the file.
 * @param {string} file
 * @param {string[]} options
 */
export async function expectPictureOf(file, ...options) {
  succeed(`${build}/gnomon`, 'render', file, '--out', 'rendered', ...options);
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
export async function drag(offset, modifiers = 0) {
  await browser.mouse('Pressed', 'canvas', [0, 0], modifiers);
  for (const type of ['Moved', 'Released']) await browser.mouse(type, 'canvas', offset, modifiers);
}

/** @type {(name: string, text: string) => string} Returns its path. */
export function written(name, text) {
  writeFileSync(`${scratch}/${name}`, text);
  return `${scratch}/${name}`;
}

/** @param {string[]} files */
export async function upload(...files) {
  await browser.choose('#upload', files);
  await until(() => browser.texts('#choose:enabled'), (texts) => texts.length > 0);
  await rest();
}

/**
 * What the row's slider and field hold, or its list.
 * @type {(part: string, label: string) => Promise<string[]>}
 */
export const shown = (part, label) => browser.run((selector) =>
  [...document.querySelectorAll(selector)].map((input) => Reflect.get(input, 'value')), `#${part}-controls [aria-label^="${label}"]`);

/**
 * Whether all of it is in the window.
 * @param {string} selector
 */
export const inSight = (selector) => browser.run((one) => {
  const { top, bottom, left, right, height } = document.querySelectorAll(one)[0].getBoundingClientRect();
  return height > 0 && top >= 0 && left >= 0 && bottom <= window.innerHeight + 1 && right <= window.innerWidth;
}, selector);

/** From now on the page gets each answer only after `release`, as from a slow server. */
export const holdAnswers = () => browser.run(() => {
  const { fetch } = window;
  window.fetch = async (...args) => {
    const [answer] = await Promise.all([fetch(...args), new Promise((go) => window.addEventListener('release', go, { once: true }))]);
    return answer;
  };
});
export const release = () => browser.run(() => window.dispatchEvent(new Event('release')));
