// The viewer's controls. Each edits the scene in place; the page redraws on any `input` event.
import { fieldOfView, poseOf } from './camera.js';
import { clamp, find, make } from './dom.js';
import { changed, hasModel, lightsOf, objectsOf, setSpin, setTechnique, startOf } from './scene.js';

/**
 * @typedef {import('./scene.js').Scene} EditedScene
 * @typedef {import('./scene.js').Animated} AnimatedValue
 */

/**
 * A slider, and a field for exact values and those beyond its ends.
 * @param {string} label
 * @param {number} value
 * @param {[number, number]} range
 * @param {(value: number) => void} set
 */
function slider(label, value, [min, max], set) {
  const step = 10 ** Math.floor(Math.log10((max - min) / 100));
  const [low, high] = [Math.floor(min / step) * step, Math.ceil(max / step) * step].map((end) => end.toPrecision(12));
  const range = make('input', { type: 'range', min: low, max: high, step: String(step), value: String(value) });
  const field = make('input', { type: 'number', step: 'any', value: String(Number(value.toFixed(3))) });
  for (const [input, other] of [[range, field], [field, range]]) {
    input.setAttribute('aria-label', label);
    input.oninput = () => {
      if (!Number.isFinite(input.valueAsNumber)) return;
      other.value = input.value;
      set(input.valueAsNumber);
    };
  }
  return make('div', { className: 'row' }, label, range, field);
}

/**
 * Sliders for a vector. One with keyframes shows its first, and its whole path moves.
 * @param {string} label
 * @param {() => AnimatedValue} get
 * @param {number} reach Of the sliders, either way.
 * @param {(value: AnimatedValue) => void} set
 */
function vectorSliders(label, get, reach, set) {
  // Round ends, which stay where they are when the panel is filled again.
  const span = 2 ** Math.round(Math.log2(reach));
  /** @type {(start: number) => [number, number]} */
  const ends = (start) => [(Math.trunc(start / span) - 1) * span, (Math.trunc(start / span) + 1) * span];
  return startOf(get()).map((start, axis) => slider(`${label} ${'xyz'[axis]}`, start, ends(start), (value) => {
    const first = startOf(get())[axis];
    set(changed(get(), (number, i) => (i === axis ? value + (number - first) : number)));
  }));
}

/** @type {(label: string, value: string, options: string[], set: (value: string) => void) => HTMLElement} */
function choice(label, value, options, set) {
  const select = make('select', {}, ...options.map((option) => new Option(option, option, false, option === value)));
  select.setAttribute('aria-label', label);
  select.oninput = () => set(select.value);
  return make('label', { className: 'row' }, label, select);
}

/** @type {(label: string, checked: boolean, set: (checked: boolean) => void) => HTMLElement} */
function toggle(label, checked, set) {
  const box = make('input', { type: 'checkbox', checked });
  box.setAttribute('aria-label', label);
  box.oninput = () => set(box.checked);
  return make('label', { className: 'row' }, label, box);
}

/** @param {string} text */
const note = (text) => make('p', { className: 'quiet' }, text);

/** @param {EditedScene} scene */
const reachIn = (scene) => poseOf(scene.camera || {}).distance || 1;

/** @param {EditedScene} scene */
const techniqueOf = (scene) => (scene.shadow || {}).technique || 'volumes';

/** @type {(scene: EditedScene, object: import('./scene.js').SceneObject) => HTMLElement[]} */
const positionSliders = (scene, object) =>
  vectorSliders('Position', () => object.translate || [0, 0, 0], reachIn(scene), (value) => (object.translate = value));

/**
 * @param {EditedScene} scene
 * @param {import('./scene.js').SceneObject} object
 */
function objectControls(scene, object) {
  const controls = [
    ...positionSliders(scene, object),
    ...(object.spin || [0, 0, 0]).map((speed, axis) =>
      slider(`Spin ${'xyz'[axis]}, \u00b0/s`, speed, [-360, 360], (value) => setSpin(object, axis, value, scene.time || 0))),
  ];
  if (!hasModel(object)) return controls;
  const casts = object.casts_shadow !== false;
  controls.push(toggle('Show shadow', casts, (checked) => (object.casts_shadow = checked)));
  if (casts && techniqueOf(scene) === 'volumes') {
    controls.push(choice('Volume', (object.shadow || {}).volume || 'hidden', ['hidden', 'translucent', 'stencil'],
      (volume) => (object.shadow = { ...object.shadow, volume })));
  }
  if (techniqueOf(scene) === 'planar') {
    controls.push(toggle('Receives', Boolean((object.shadow || {}).receives),
      (receives) => (object.shadow = { ...object.shadow, receives })));
  }
  return controls;
}

/**
 * @param {EditedScene} scene
 * @param {ReturnType<typeof lightsOf>[number]} listed
 */
function lightControls(scene, { light, carrier }) {
  let controls;
  if (light.direction) {
    const reach = 2 * Math.hypot(...startOf(light.direction));
    controls = vectorSliders('Direction', () => light.direction || [], reach, (value) => (light.direction = value));
  } else if (carrier) {
    controls = positionSliders(scene, carrier.object); // So that a lamp and its light stay together.
  } else {
    controls = vectorSliders('Position', () => light.position || [], reachIn(scene), (value) => (light.position = value));
  }
  if ((scene.shadow || {}).look !== 'modulated' || techniqueOf(scene) === 'none') {
    return [...controls, note('Shadows have a density in the modulated look.')];
  }
  const [density] = startOf(light.shadow_density === undefined ? 0.5 : light.shadow_density);
  return [...controls, slider('Density', density, [0, 1], (value) => (light.shadow_density = clamp(value, 0, 1)))];
}

/** @param {EditedScene} scene */
function shadowControls(scene) {
  const { look = 'additive', method = 'auto', two_sided: twoSided = true, softness = 0 } = scene.shadow || {};
  const technique = techniqueOf(scene);
  /** @param {string} key */
  const setter = (key) => (/** @type {string | number | boolean} */ value) => (scene.shadow = { ...scene.shadow, [key]: value });
  const controls = [
    choice('Samples', String(scene.samples || 1), ['1', '2', '4', '8'], (value) => (scene.samples = Number(value))),
    choice('Technique', technique, ['volumes', 'planar', 'none'], (value) => setTechnique(scene, value)),
  ];
  if (technique !== 'none') controls.push(choice('Look', look, ['additive', 'modulated'], setter('look')));
  if (technique !== 'none' && look === 'additive') {
    controls.push(choice('Softness', String(softness), ['0', '1', '2', '3', '4'], (value) => setter('softness')(Number(value))));
  }
  if (technique !== 'volumes') return controls;
  controls.push(choice('Method', method, ['auto', 'z-pass', 'z-fail'], setter('method')));
  return [...controls, toggle('Two-sided', twoSided, setter('two_sided'))];
}

/** @param {EditedScene} scene */
function cameraControls(scene) {
  const camera = scene.camera || {};
  if (camera.projection) return [note('This camera is raw matrices. Dragging the picture makes it an ordinary one.')];
  /** @param {string} key */
  const setter = (key) => (/** @type {AnimatedValue} */ value) => (scene.camera = { ...scene.camera, [key]: value });
  const pose = () => poseOf(scene.camera || {});
  return [
    ...vectorSliders('Position', () => pose().position, reachIn(scene), setter('position')),
    ...(camera.forward ? [] : vectorSliders('Look at', () => pose().target, reachIn(scene), setter('look_at'))),
    slider('Field of view', fieldOfView(camera), [5, 150], setter(camera.fov_y ? 'fov_y' : 'fov')),
  ];
}

/**
 * Fills the panel from the scene, for the object and the light that its two lists have selected.
 * @param {EditedScene} scene
 */
export function fillPanel(scene) {
  /** @type {(name: string, controls: HTMLElement[]) => void} */
  const fill = (name, controls) => {
    const box = find(`#${name}-controls`, HTMLElement);
    const inputs = () => [...box.querySelectorAll('input, select')];
    const focused = inputs().findIndex((input) => input === document.activeElement);
    box.replaceChildren(...controls);
    const successor = inputs()[focused];
    if (successor instanceof HTMLElement) successor.focus();
  };
  /** @type {(id: string, labels: string[]) => number} Returns the selected one's index. */
  const list = (id, labels) => {
    const select = find(id, HTMLSelectElement);
    const index = clamp(select.selectedIndex, 0, labels.length - 1);
    select.replaceChildren(...labels.map((label, i) => new Option(label, String(i), false, i === index)));
    return index;
  };

  const objects = objectsOf(scene);
  const selected = objects[list('#object', ['none', ...objects.map(({ label }) => label)]) - 1];
  fill('object', selected ? objectControls(scene, selected.object) : [note('Click an object in the picture.')]);
  find('#model-controls', HTMLElement).hidden = !selected || !hasModel(selected.object);
  if (selected) find('#shape', HTMLSelectElement).value = selected.object.shape || '';

  const lights = lightsOf(scene);
  const names = lights.map((each, i) => `${i}: ${each.light.type}${each.carrier ? `, on ${each.carrier.label}` : ''}`);
  const light = lights[list('#light', names)];
  fill('light', light ? lightControls(scene, light) : [note('The scene has no light.')]);
  fill('shadow', shadowControls(scene));
  fill('camera', cameraControls(scene));
}
