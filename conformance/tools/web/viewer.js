// The viewer. It holds the scene, and sends it whole to conformance/tools/view for each picture.
import { dolly, dragOffset, orbit } from './camera.js';
import { provideReceiver } from './choices.js';
import { setOptions } from './controls.js';
import { badge, find, findAll, messageOf, onKey, setText, startPage } from './dom.js';
import { ARROWS, Inspector } from './inspector.js';
import { fillPanel } from './panel.js';
import { moveObject, objectsOf, setModel } from './scene.js';
import { fileOf, openScene } from './scene_file.js';
import { ask, saveScene, saveSequence, uploadModel } from './transfers.js';

/**
 * @typedef {object} Shot The line that starts the answer to /draw.
 * @property {number} width
 * @property {number} height
 * @property {string} layer
 * @property {string} plane
 * @property {string} format Of depth.
 * @property {{ name: string, wrong: number }[]} layers
 * @property {string} verdict Empty if nothing was judged.
 * @property {string} detail
 * @property {string} log
 * @property {number} freeShare
 * @property {Record<string, number>} lengths Of the arrays that follow: oracle, device, marks, selected.
 */

const REST_MS = 200; // A picture is judged once it has stayed for this long.
const SLOW_MS = 400; // A shorter wait is not announced.
const RATE_WINDOW_MS = 2000;
const UNJUDGED = 'The picture is judged when it rests.';

const { name: sceneName = '', scene: original = '', movable = '', limit = '', traits: traitsText = '' } = document.body.dataset;
/** @type {{ shapes: Record<string, import('./scene.js').Traits>, objects: import('./scene.js').Traits[] }} */
const known = JSON.parse(traitsText);
const stem = sceneName.replace(/\.json$/i, '');
const hasDevice = document.querySelector('#device') !== null;
const stage = find('#stage', HTMLElement);
const objectList = find('#object', HTMLSelectElement);
const layerList = find('#layer', HTMLSelectElement);
const timeField = find('#time', HTMLInputElement);
const playButton = find('#play', HTMLButtonElement);

let scene = openScene(original, known.objects);
/** @type {number | undefined} While playing, the clock's reading at the scene's time 0, in ms. */
let playOrigin;
/** @type {number[]} When the last frames were shown. */
let shownAt = [];
let stale = false;
let drawing = false;
let restTimer = 0;

const selectedObject = () => objectsOf(scene)[objectList.selectedIndex - 1];
const judgesEveryFrame = () => hasDevice && find('#judge', HTMLInputElement).checked;

const sceneBody = () => JSON.stringify(fileOf(scene));
const sceneWithoutTime = () => JSON.stringify({ ...fileOf(scene), time: undefined });
/** The states that the user has as a file, and so can leave without being asked. */
const savedStates = new Set([sceneWithoutTime()]);

/** @param {string} message Empty for none. */
function tell(message) {
  Object.assign(find('#error', HTMLElement), { textContent: message, hidden: !message });
}

/**
 * Shows the wait for some work, and then its error, beside the buttons that start it.
 * @param {string} place
 * @param {string} buttons They rest meanwhile.
 * @param {(say: (text: string) => void) => Promise<unknown>} work
 */
async function attempt(place, buttons, work) {
  const status = find(place, HTMLElement);
  /** @param {string} text */
  const say = (text, className = 'quiet') => Object.assign(status, { textContent: text, className, hidden: !text });
  /** @param {boolean} disabled */
  const disable = (disabled) => findAll(buttons, HTMLButtonElement).forEach((button) => (button.disabled = disabled));
  const focused = document.activeElement;
  disable(true);
  const ending = work(say).then(() => say(''), (error) => say(messageOf(error), 'error'));
  status.scrollIntoView({ block: 'nearest' });
  await ending;
  status.scrollIntoView({ block: 'nearest' });
  disable(false);
  if (document.activeElement === document.body && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
}

/**
 * @param {string} verdict
 * @param {string} text
 */
function showResult(verdict, text) {
  if (hasDevice) Object.assign(find('#result', HTMLElement), { title: text }).replaceChildren(badge(verdict), ` ${text}`);
}

/** @type {(() => void) | undefined} Shows the picture on screen again, without what the judge said of it. */
let showUnjudged;

function withdrawVerdict() {
  if (showUnjudged) showUnjudged();
  else showResult('waiting', UNJUDGED);
  find('#log', HTMLElement).hidden = true;
}

/**
 * @param {Shot} shot
 * @param {Uint8Array} arrays
 */
function showShot(shot, arrays) {
  let end = 0;
  const [expected, actual, marks, outlined] = ['oracle', 'device', 'marks', 'selected'].map((name) =>
    arrays.subarray(end, (end += shot.lengths[name])));
  const { plane: kind, width, height, format, verdict } = shot;
  const judged = verdict !== '';
  inspector.show({ kind, width, height, format, expected, actual, marks: judged ? marks : new Uint8Array(), judged }, { outlined });
  stage.classList.remove('outdated');
  const chosen = layerList.value; // Perhaps since this picture was asked for.
  const names = shot.layers.map(({ name }) => name);
  setOptions(layerList, names, shot.layers.map(({ name, wrong }) => (judged && wrong > 0 ? `${name} (${wrong} wrong)` : name)));
  if (layerList.value !== chosen) layerList.value = names.includes(chosen) ? chosen : shot.layer;
  if (judged) showResult(verdict, shot.detail || `${(100 * shot.freeShare).toFixed(2)} % of the stencil pixels are free`);
  else showResult('waiting', UNJUDGED);
  showUnjudged = judged ? () => showShot({ ...shot, verdict: '', log: '' }, arrays) : undefined;
  if (shot.log) Object.assign(find('#log', HTMLElement), { textContent: shot.log, hidden: false });
}

function countFrame() {
  const now = performance.now();
  shownAt = [...shownAt.filter((time, i) => now - time < RATE_WINDOW_MS || i === shownAt.length - 1), now];
  const rate = (1000 * (shownAt.length - 1)) / (now - shownAt[0]);
  if (rate > 0) setText(find('#rate', HTMLElement), `${rate.toFixed(0)} frames/s`);
}

/** @param {boolean} judge */
async function fetchShot(judge) {
  stale = false;
  if (playOrigin !== undefined) scene.time = Math.round(performance.now() - playOrigin) / 1000;
  const { number = 0 } = selectedObject() || {};
  const { time = 0 } = scene;
  const judging = hasDevice && (judge || judgesEveryFrame());
  const waiting = find('#waiting', HTMLElement);
  const slow = window.setTimeout(() => setText(waiting, judging ? 'Judging\u2026' : 'Drawing\u2026'), SLOW_MS);
  const answer = ask('draw', { layer: layerList.value, judge: Number(judging), selected: number }, sceneBody());
  const bytes = new Uint8Array(await answer.then((response) => response.arrayBuffer()).finally(() => {
    window.clearTimeout(slow);
    setText(waiting, '');
  }));
  const newline = bytes.indexOf(10);
  /** @type {Shot} */
  const shot = JSON.parse(new TextDecoder().decode(bytes.subarray(0, newline)));
  return { shot, arrays: bytes.subarray(newline + 1), time };
}

/**
 * Shows pictures until the last edit is in one and nothing plays. Returns the last one's verdict.
 * @param {boolean} judge
 */
async function showUntilRest(judge) {
  for (let pending = fetchShot(judge); ; ) {
    const { shot, arrays, time } = await pending;
    if (!stale && document.activeElement !== timeField) timeField.value = String(time);
    if (judgesEveryFrame() && ['fail', 'crash', 'timeout', 'error'].includes(shot.verdict)) setPlaying(false);
    const verdict = stale ? '' : shot.verdict; // An edit may have overtaken the judge.
    const more = stale || playOrigin !== undefined;
    if (more) pending = fetchShot(false); // It is drawn while this one is shown.
    tell('');
    showShot({ ...shot, verdict }, arrays);
    if (playOrigin !== undefined) countFrame();
    if (!more) return verdict;
    await Promise.allSettled([pending, new Promise(requestAnimationFrame)]);
  }
}

/** @param {string} message Why there is no picture of the scene as it is now. */
function showRefusal(message) {
  setPlaying(false);
  setTime(scene.time || 0);
  withdrawVerdict();
  showResult('unjudged', 'The scene could not be drawn.');
  stage.classList.add('outdated');
  tell(message);
}

/** One request is under way at a time, and edits made meanwhile are drawn together by the next. */
async function redraw(judge = false) {
  stale = true;
  window.clearTimeout(restTimer);
  withdrawVerdict();
  if (drawing) return;
  drawing = true;
  document.body.setAttribute('aria-busy', 'true');
  let finished = true;
  try {
    finished = (await showUntilRest(judge)) !== '' || !hasDevice;
  } catch (error) {
    if (!stale) showRefusal(messageOf(error));
  }
  drawing = false;
  if (stale) redraw();
  else if (finished) document.body.setAttribute('aria-busy', 'false');
  else restTimer = window.setTimeout(() => redraw(true), REST_MS);
}

/** @param {number} time */
function setTime(time) {
  scene.time = time;
  timeField.value = String(time);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  playOrigin = playing ? performance.now() - 1000 * (scene.time || 0) : undefined;
  playButton.textContent = playing ? 'Pause' : 'Play';
  shownAt = [];
  setText(find('#rate', HTMLElement), '');
  if (playing) redraw();
}

/** @param {EventTarget} [editing] */
function refresh(editing) {
  for (const outdated of findAll('#upload-status.error', HTMLElement)) outdated.hidden = true;
  fillPanel(scene, known.shapes, editing);
  redraw();
}

/** @param {(camera: import('./camera.js').Camera) => void} move */
function withCamera(move) {
  scene.camera = scene.camera || {};
  if (scene.camera.projection) scene.camera = /** @type {import('./camera.js').Camera} */ (JSON.parse(movable));
  move(scene.camera);
  refresh();
}

/** @param {{ x: number, y: number }} pixel */
async function pick(pixel) {
  const number = Number(await (await ask('pick', pixel, sceneBody())).text());
  objectList.selectedIndex = number > 0 ? objectsOf(scene).findIndex((each) => each.number === number) + 1 : 0;
  refresh();
}

startPage();
const inspector = new Inspector('Oracle', 'Device', {
  click: (pixel) => pick(pixel).catch((error) => tell(messageOf(error))),
  drag: (right, down, shift) => withCamera((camera) => {
    if (!shift) orbit(camera, 2 * right, 2 * down);
    else if (selectedObject()) moveObject(scene, selectedObject().root, dragOffset(camera, right, down));
  }),
  wheel: (steps) => withCamera((camera) => dolly(camera, 1.1 ** steps)),
});
stage.append(inspector.element);
stage.classList.toggle('alone', !hasDevice);

const panel = find('aside', HTMLElement);
panel.addEventListener('input', ({ target }) => {
  if (target instanceof Element && !target.matches('#upload, #sequence *')) refresh(target);
});
/**
 * A field that is left shows what the scene took from it, and a slider that is let go gets new ends.
 * @param {Event} event
 */
function settleField({ target }) {
  if (!(target instanceof Element && target.matches('[data-control] input:not([type=checkbox])'))) return;
  queueMicrotask(() => fillPanel(scene, known.shapes)); // Filling it may be what took the focus.
}
panel.addEventListener('change', settleField);
panel.addEventListener('focusout', settleField);
const uploadField = find('#upload', HTMLInputElement);
find('#choose', HTMLElement).onclick = () => uploadField.click();
uploadField.onchange = () => {
  const files = [...(uploadField.files || [])];
  uploadField.value = '';
  if (files.length === 0) return;
  attempt('#upload-status', '#choose', async (say) => {
    const { object } = selectedObject();
    say(`Reading ${files[0].name}\u2026`);
    setModel(object, await uploadModel(files, Number(limit)));
    provideReceiver(scene);
    refresh();
  });
};
playButton.onclick = () => setPlaying(playOrigin === undefined);
timeField.onfocus = () => setPlaying(false);
timeField.oninput = () => {
  if (Number.isFinite(timeField.valueAsNumber)) scene.time = timeField.valueAsNumber;
  redraw();
};
timeField.onblur = () => setTime(scene.time || 0);
layerList.oninput = () => redraw(playOrigin === undefined);
const SAVE_BUTTONS = '#save-scene, #sequence button';
find('#save-scene', HTMLElement).onclick = () => attempt('#save-status', SAVE_BUTTONS, async (say) => {
  const state = sceneWithoutTime();
  say('Checking the scene\u2026');
  await saveScene(scene, stem);
  savedStates.add(state);
});
find('#sequence', HTMLElement).onsubmit = (event) => {
  event.preventDefault();
  const [frames, fps] = ['#frames', '#fps'].map((id) => find(id, HTMLInputElement).valueAsNumber);
  const source = hasDevice ? find('#source', HTMLSelectElement).value : 'oracle';
  attempt('#save-status', SAVE_BUTTONS, (say) =>
    saveSequence(scene, stem, { frames, fps, source }, (frame) => say(`Drawing frame ${frame + 1} of ${frames}\u2026`)));
};
window.onbeforeunload = (event) => {
  if (!savedStates.has(sceneWithoutTime())) event.preventDefault();
};
find('#reset', HTMLElement).onclick = () => {
  scene = openScene(original, known.objects);
  setPlaying(false);
  setTime(scene.time || 0);
  refresh();
};

// Space presses a control that Tab has reached. One that only kept the focus after a click gives it up.
let tabbed = false;
document.addEventListener('pointerdown', () => (tabbed = false), { capture: true });
document.addEventListener('keydown', (event) => {
  const { key, target } = event;
  if (key === 'Tab') tabbed = true;
  if (key !== ' ' || event.ctrlKey || event.altKey || event.metaKey || !(target instanceof HTMLElement)) return;
  if (target.matches('button, input, select, summary')) {
    if (tabbed && !target.matches('[type=range], [type=number]')) return;
    target.blur();
  }
  event.preventDefault();
  if (!event.repeat) playButton.click();
});

onKey(({ key, shiftKey, target }) => {
  const step = ARROWS[key];
  if (key === 'p') {
    layerList.selectedIndex = (layerList.selectedIndex + 1) % layerList.length;
    redraw(playOrigin === undefined);
  } else if (step && shiftKey && !(target instanceof HTMLInputElement)) {
    withCamera((camera) => orbit(camera, step[0] / 20, step[1] / 20));
  } else {
    return inspector.press(key);
  }
  return true;
});

setTime(scene.time || 0);
fillPanel(scene, known.shapes);
redraw(true);
