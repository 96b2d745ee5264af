// The viewer's controls. Each edits the scene in place; on any `input` event the page fills the panel again and redraws.
import { fieldOfView, poseOf } from './camera.js';
import { canReceive, castsNoShadows, isDrawn, permitted, provideReceiver, receiversOf, techniqueOf } from './choices.js';
import { choice, note, setOptions, showControls, slider, toggle } from './controls.js';
import { clamp, find } from './dom.js';
import { changed, hasModel, lightsOf, modelName, moveObject, objectsOf, positionOf, setModel, setSpin, startOf } from './scene.js';

/**
 * @typedef {import('./scene.js').Scene} EditedScene
 * @typedef {import('./scene.js').SceneObject} EditedObject
 * @typedef {import('./scene.js').Animated} AnimatedValue
 * @typedef {Record<string, import('./scene.js').Traits>} Shapes
 */

/** @param {AnimatedValue | undefined} value */
const hasKeyframes = (value) => typeof value === 'object' && !Array.isArray(value);

/**
 * Sliders for a vector. One with keyframes shows its first, and its whole path moves.
 * @param {string} label
 * @param {AnimatedValue} vector
 * @param {number} reach Of the sliders, either way.
 * @param {(value: AnimatedValue) => void} set
 */
function vectorSliders(label, vector, reach, set) {
  // Round ends, which stay where they are when the panel is filled again.
  const span = 2 ** Math.round(Math.log2(reach));
  /** @type {(start: number) => [number, number]} */
  const ends = (start) => [(Math.trunc(start / span) - 1) * span, (Math.trunc(start / span) + 1) * span];
  const sliders = startOf(vector).map((start, axis) => slider(`${label} ${'xyz'[axis]}`, start, ends(start),
    (value) => set(changed(vector, (number, i) => (i === axis ? value + (number - start) : number)))));
  return hasKeyframes(vector) ? [...sliders, note('At the first keyframe; the whole path moves.')] : sliders;
}

/** @param {EditedScene} scene */
const reachIn = (scene) => poseOf(scene.camera || {}).distance || 1;

/**
 * @param {EditedScene} scene
 * @param {EditedObject} object
 */
function positionSliders(scene, object) {
  const position = positionOf(scene, object);
  return vectorSliders('Position', position, reachIn(scene), (value) => {
    if (object.matrix) moveObject(scene, object, startOf(value).map((number, axis) => number - startOf(position)[axis]));
    else object.translate = value;
  });
}

/**
 * It shows the greatest factor, and keeps the proportions, a mirror and keyframes.
 * @param {EditedObject} object
 */
function scaleSlider(object) {
  const { scale = 1 } = object;
  const greatest = Math.max(...startOf(scale).map(Math.abs));
  const span = 4 ** Math.ceil(Math.log2(1.5 * greatest) / 2);
  return slider('Scale', greatest, [span / 40, span], (value) => {
    if (value > 0) object.scale = changed(scale, (factor) => (factor / greatest) * value);
  });
}

/**
 * @param {EditedScene} scene
 * @param {EditedObject} object
 */
function objectShadowControls(scene, object) {
  const technique = techniqueOf(scene);
  const { volume = 'hidden', receives = false } = object.shadow || {};
  const casts = object.casts_shadow !== false && (object.lighting || {}).paint === undefined;
  const controls = [];
  if (technique !== 'none' && isDrawn(object)) controls.push(toggle('Show shadow', casts, (checked) => (object.casts_shadow = checked)));
  if (casts && technique === 'volumes') {
    controls.push(choice('Volume', volume, ['hidden', 'translucent', 'stencil'],
      (value) => (object.shadow = { ...object.shadow, volume: value })));
  }
  if (technique === 'planar' && canReceive(object)) {
    controls.push(toggle('Receives', receives, (checked) => (object.shadow = { ...object.shadow, receives: checked }),
      receives && receiversOf(scene).length === 1));
  }
  return controls;
}

/**
 * @param {EditedScene} scene
 * @param {EditedObject} object
 * @param {Shapes} shapes
 */
function objectControls(scene, object, shapes) {
  const controls = [
    ...positionSliders(scene, object),
    scaleSlider(object),
    ...(object.spin || [0, 0, 0]).map((speed, axis) =>
      slider(`Spin ${'xyz'[axis]}, \u00b0/s`, speed, [-360, 360], (value) => setSpin(object, axis, value, scene.time || 0))),
  ];
  if (!hasModel(object)) return controls;
  const mustBeFlat = techniqueOf(scene) === 'planar' && receiversOf(scene).includes(object);
  const names = Object.keys(shapes).filter((shape) => shapes[shape].flat || !mustBeFlat);
  const model = choice('Model', modelName(object), names, (shape) => {
    if (names.includes(shape)) setModel(object, { shape, traits: shapes[shape] });
  });
  return [...controls, ...objectShadowControls(scene, object), model];
}

/**
 * @param {EditedScene} scene
 * @param {ReturnType<typeof lightsOf>[number]} listed
 */
function lightControls(scene, { light, carrier }) {
  let controls;
  if (light.direction) {
    const reach = 2 * Math.hypot(...startOf(light.direction)) || 1;
    controls = vectorSliders('Direction', light.direction, reach, (value) => (light.direction = value));
  } else if (carrier) {
    controls = positionSliders(scene, carrier.object); // So that a lamp and its light stay together.
  } else {
    controls = vectorSliders('Position', light.position || [], reachIn(scene), (value) => (light.position = value));
  }
  if ((scene.shadow || {}).look !== 'modulated' || techniqueOf(scene) === 'none') return controls;
  const { shadow_density: density = 0.5 } = light;
  const [start] = startOf(density);
  return [...controls, slider('Density', start, [0, 1],
    (value) => (light.shadow_density = changed(density, (number) => clamp(value + (number - start), 0, 1))))];
}

/** @param {EditedScene} scene */
function shadowControls(scene) {
  const { look = 'additive', method = 'auto', two_sided: twoSided = true, softness = 0 } = scene.shadow || {};
  const technique = techniqueOf(scene);
  /** @param {string} key */
  const setter = (key) => (/** @type {string | number | boolean} */ value) => {
    scene.shadow = { ...scene.shadow, [key]: value };
    provideReceiver(scene);
  };
  /** @type {(label: string, key: string, value: string | number, values: (string | number)[]) => ReturnType<typeof choice>} */
  const among = (label, key, value, values) => choice(label, value, permitted(scene, key, values), setter(key));
  const controls = [choice('Samples', scene.samples || 1, permitted(scene, 'samples', [1, 2, 4, 8]), (value) => (scene.samples = value))];
  if (castsNoShadows(scene)) return [...controls, note("This scene's lighting mode casts no shadows.")];
  controls.push(among('Technique', 'technique', technique, ['volumes', 'planar', 'none']));
  if (technique !== 'none') controls.push(among('Look', 'look', look, ['additive', 'modulated']));
  if (technique !== 'none' && look === 'additive') controls.push(among('Softness', 'softness', softness, [0, 1, 2, 3, 4]));
  if (technique !== 'volumes') return controls;
  return [...controls, among('Method', 'method', method, ['auto', 'z-pass', 'z-fail']), toggle('Two-sided', twoSided, setter('two_sided'))];
}

/** @param {EditedScene} scene */
function cameraControls(scene) {
  const camera = scene.camera || {};
  if (camera.projection) return [note('This camera is raw matrices. Dragging the picture makes it an ordinary one.')];
  /** @param {string} key */
  const setter = (key) => (/** @type {AnimatedValue} */ value) => (scene.camera = { ...scene.camera, [key]: value });
  const { position, target } = poseOf(camera);
  return [
    ...vectorSliders('Position', position, reachIn(scene), setter('position')),
    ...(camera.forward ? [] : vectorSliders('Look at', target, reachIn(scene), setter('look_at'))),
    slider('Field of view', fieldOfView(camera), [5, 150], (value) => setter(camera.fov_y ? 'fov_y' : 'fov')(clamp(value, 0.01, 179))),
  ];
}

/**
 * Fills the panel from the scene, for the object and the light that its two lists have selected.
 * @param {EditedScene} scene
 * @param {Shapes} shapes
 * @param {EventTarget} [editing] A field that keeps its text, which may be half typed.
 */
export function fillPanel(scene, shapes, editing) {
  /** @type {(name: string, controls: import('./controls.js').Control[]) => void} */
  const fill = (name, controls) => showControls(find(`#${name}-controls`, HTMLElement), controls, editing);
  /** @type {(id: string, labels: string[]) => number} Returns the selected one's index. */
  const list = (id, labels) => {
    const select = find(id, HTMLSelectElement);
    const index = clamp(select.selectedIndex, 0, labels.length - 1);
    setOptions(select, labels.map((_, i) => String(i)), labels);
    select.selectedIndex = index;
    return index;
  };

  const objects = objectsOf(scene);
  const selected = objects[list('#object', ['none', ...objects.map(({ label }) => label)]) - 1];
  fill('object', selected ? objectControls(scene, selected.object, shapes) : [note('Click an object in the picture.')]);
  find('#model-controls', HTMLElement).hidden = !selected || !hasModel(selected.object);

  const lights = lightsOf(scene);
  const names = lights.map((each, i) => `${i}: ${each.light.type}${each.carrier ? `, on ${each.carrier.label}` : ''}`);
  const light = lights[list('#light', names)];
  find('#light-section', HTMLElement).hidden = !light;
  fill('light', light ? lightControls(scene, light) : []);
  fill('shadow', shadowControls(scene));
  fill('camera', cameraControls(scene));
}
