// The viewer. It holds the scene, and sends it whole to conformance/tools/view for each picture.
import { dolly, dragOffset, orbit } from './camera.js';
import { badge, find, make, messageOf, onKey, setText, startPage } from './dom.js';
import { ARROWS, Inspector } from './inspector.js';
import { fillPanel } from './panel.js';
import { moveObject, objectsOf, sceneText, setModel, withoutIdleKeys } from './scene.js';
import { tar } from './tar.js';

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
const RATE_WINDOW_MS = 2000;

const { name: sceneName = '', scene: original = '', movable = '', limit = '' } = document.body.dataset;
const hasDevice = document.querySelector('#device') !== null;
const objectList = find('#object', HTMLSelectElement);
const layerList = find('#layer', HTMLSelectElement);
const timeField = find('#time', HTMLInputElement);
const playButton = find('#play', HTMLButtonElement);

/** @type {import('./scene.js').Scene} */
let scene = JSON.parse(original);
/** @type {Map<string, File>} */
const uploads = new Map();
/** @type {number | undefined} While playing, the clock's reading at the scene's time 0, in ms. */
let playOrigin;
/** @type {number[]} When the last frames were shown. */
let shownAt = [];
let stale = false;
let drawing = false;
let restTimer = 0;

const selectedObject = () => objectsOf(scene)[objectList.selectedIndex - 1];
const judgesEveryFrame = () => hasDevice && find('#judge', HTMLInputElement).checked;

/**
 * @param {string} action
 * @param {Record<string, string | number>} parameters
 * @param {BodyInit} body
 */
async function ask(action, parameters, body = JSON.stringify(withoutIdleKeys(scene))) {
  const query = new URLSearchParams(Object.entries(parameters).map(([key, value]) => [key, String(value)]));
  const response = await fetch(`${action}?${query}`, { method: 'POST', body }).catch(() => {
    throw new Error('gnomon view does not answer; it may have ended');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} message Empty for none. */
function tell(message) {
  Object.assign(find('#error', HTMLElement), { textContent: message, hidden: !message });
}

/** @param {() => Promise<unknown>} work */
const attempt = (work) => work().catch((error) => tell(messageOf(error)));

/**
 * @param {Shot} shot
 * @param {Uint8Array} arrays
 */
function showShot(shot, arrays) {
  let end = 0;
  const [expected, actual, marks, outlined] = ['oracle', 'device', 'marks', 'selected'].map((name) =>
    arrays.subarray(end, (end += shot.lengths[name])));
  const { plane: kind, width, height, format, verdict } = shot;
  const plane = { kind, width, height, format, expected, actual, marks, judged: verdict !== '' };
  inspector.show(plane, { outlined });

  // Rebuilding the list would close it under the pointer.
  const options = shot.layers.map(({ name, wrong }) =>
    new Option(wrong > 0 ? `${name} (${wrong} wrong)` : name, name, false, name === shot.layer));
  if (options.map((option) => option.text).join('') !== layerList.textContent) layerList.replaceChildren(...options);

  const free = `${(100 * shot.freeShare).toFixed(2)} % of the stencil pixels are free`;
  const result = verdict ? [badge(verdict), ` ${shot.detail || free}`] : [badge('waiting'), ' The picture is judged when it rests.'];
  if (hasDevice) Object.assign(find('#result', HTMLElement), { title: shot.detail }).replaceChildren(...result);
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
  if (playOrigin !== undefined) setTime(Math.round(performance.now() - playOrigin) / 1000);
  const { number = 0 } = selectedObject() || {};
  const response = await ask('draw', { layer: layerList.value, judge: Number(judge || judgesEveryFrame()), selected: number });
  const bytes = new Uint8Array(await response.arrayBuffer());
  const newline = bytes.indexOf(10);
  /** @type {Shot} */
  const shot = JSON.parse(new TextDecoder().decode(bytes.subarray(0, newline)));
  return { shot, arrays: bytes.subarray(newline + 1) };
}

/**
 * Shows pictures until the last edit is in one and nothing plays. Returns the last one's verdict.
 * @param {boolean} judge
 */
async function showUntilRest(judge) {
  for (let pending = fetchShot(judge); ; ) {
    const { shot, arrays } = await pending;
    if (judgesEveryFrame() && ['fail', 'crash', 'timeout', 'error'].includes(shot.verdict)) setPlaying(false);
    const more = stale || playOrigin !== undefined;
    if (more) pending = fetchShot(false); // It is drawn while this one is shown.
    showShot(shot, arrays);
    if (playOrigin !== undefined) countFrame();
    if (!more) return shot.verdict;
    await Promise.allSettled([pending, new Promise(requestAnimationFrame)]);
  }
}

/** One request is under way at a time, and edits made meanwhile are drawn together by the next. */
async function redraw(judge = false) {
  stale = true;
  window.clearTimeout(restTimer);
  if (!judge) tell('');
  if (drawing) return;
  drawing = true;
  document.body.setAttribute('aria-busy', 'true');
  let finished = true;
  try {
    finished = (await showUntilRest(judge)) !== '' || !hasDevice;
  } catch (error) {
    tell(messageOf(error));
    setPlaying(false);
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
  if (playing) redraw();
}

function refresh() {
  fillPanel(scene);
  redraw();
}

/** @param {(camera: import('./camera.js').Camera) => void} move */
function withCamera(move) {
  scene.camera = scene.camera || {};
  if (scene.camera.projection) scene.camera = /** @type {import('./camera.js').Camera} */ (JSON.parse(movable));
  move(scene.camera);
  refresh();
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

const stem = sceneName.replace(/\.json$/i, '');

/** With the uploaded models that it uses, if any. */
async function saveScene() {
  const text = sceneText(scene);
  await ask('png', { source: 'oracle' }, text); // A scene that gnomon would refuse is not saved.
  const stemOf = (path = '') => path.replace(/\.(coor|poly)$/i, '');
  const used = new Set(objectsOf(scene).map(({ object }) => stemOf(object.mesh)));
  const models = [...uploads].filter(([name]) => used.has(stemOf(name)));
  if (models.length === 0) download(`${stem}.json`, new Blob([text], { type: 'application/json' }));
  else download(`${stem}.tar`, tar([['scene.json', new Blob([text])], ...models]));
}

async function saveSequence() {
  const progress = find('#progress', HTMLProgressElement);
  if (!progress.hidden) return;
  const frames = find('#frames', HTMLInputElement).valueAsNumber;
  const fps = find('#fps', HTMLInputElement).valueAsNumber;
  const source = find('#source', HTMLSelectElement).value;
  const start = withoutIdleKeys(scene);
  /** @type {[string, Blob][]} */
  const files = [];
  Object.assign(progress, { hidden: false, max: frames, value: 0 });
  try {
    for (let i = 0; i < frames; ++i) {
      const response = await ask('png', { source }, JSON.stringify({ ...start, time: (start.time || 0) + i / fps }));
      files.push([`frame-${String(i).padStart(5, '0')}.png`, await response.blob()]);
      progress.value = i + 1;
    }
    download(`${stem}-frames.tar`, tar(files));
  } finally {
    progress.hidden = true;
  }
}

/** @param {File[]} files One model: a file, or a .coor and .poly pair. */
async function uploadModel(files) {
  const { object } = selectedObject();
  const isPair = files.length === 2 && files.every((file) => /\.(coor|poly)$/i.test(file.name));
  if (files.length !== 1 && !isPair) throw new Error('choose one file, or a .coor and .poly pair');
  let name = '';
  for (const file of files) {
    if (file.size > Number(limit)) throw new Error(`${file.name}: a model may be at most ${Number(limit) / 2 ** 20} MiB`);
    name = file.name.replace(/[^\w.-]/g, '_').slice(-100).replace(/^\.+/, '');
    const copy = new File([await file.arrayBuffer()], name); // The file on disk may change.
    await ask('upload', { name }, copy);
    uploads.set(name, copy);
  }
  setModel(object, { mesh: name }, Number(await (await ask('model', { name }, '')).text()));
  refresh();
}

startPage();
const inspector = new Inspector('Oracle', 'Device', {
  click: (pixel) => attempt(async () => {
    const number = Number(await (await ask('pick', pixel)).text());
    objectList.selectedIndex = number > 0 ? objectsOf(scene).findIndex((each) => each.number === number) + 1 : 0;
    refresh();
  }),
  drag: (right, down, shift) => withCamera((camera) => {
    if (!shift) orbit(camera, 2 * right, 2 * down);
    else if (selectedObject()) moveObject(scene, selectedObject().root, dragOffset(camera, right, down));
  }),
  wheel: (steps) => withCamera((camera) => dolly(camera, 1.1 ** steps)),
});
find('#stage', HTMLElement).append(inspector.element);

// A switch may add or remove other controls; a slider must survive while it is dragged.
find('aside', HTMLElement).oninput = ({ target }) => {
  if (!(target instanceof Element) || target.matches('#upload, #sequence *')) return;
  if (target.matches('select, [type=checkbox]')) refresh();
  else redraw();
};
// Two sliders may show one value: a light's, and its carrier's.
find('aside', HTMLElement).onchange = ({ target }) => {
  if (target instanceof Element && target.matches('[type=range]')) fillPanel(scene);
};
const shapeList = find('#shape', HTMLSelectElement);
shapeList.oninput = () => setModel(selectedObject().object, { shape: shapeList.value }, 0.5);
const uploadField = find('#upload', HTMLInputElement);
uploadField.onchange = () => {
  const files = [...(uploadField.files || [])];
  uploadField.value = '';
  if (files.length > 0) attempt(() => uploadModel(files));
};
playButton.onclick = () => setPlaying(playOrigin === undefined);
timeField.onfocus = () => setPlaying(false);
timeField.oninput = () => {
  if (Number.isFinite(timeField.valueAsNumber)) scene.time = timeField.valueAsNumber;
  redraw();
};
layerList.oninput = () => redraw(playOrigin === undefined);
find('#save-scene', HTMLElement).onclick = () => attempt(saveScene);
find('#sequence', HTMLElement).onsubmit = (event) => {
  event.preventDefault();
  attempt(saveSequence);
};
find('#reset', HTMLElement).onclick = () => {
  scene = JSON.parse(original);
  setPlaying(false);
  setTime(scene.time || 0);
  refresh();
};

onKey(({ key, shiftKey, target }) => {
  const step = ARROWS[key];
  if (key === ' ' && !(target instanceof Element && target.matches('button, input, summary'))) {
    playButton.click();
  } else if (key === 'p') {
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
fillPanel(scene);
redraw(true);
