// A scene file, as docs/scene.schema.json gives it, and the edits that the viewer makes to it.

/**
 * @typedef {number[]} Vector
 *
 * @typedef {object} SceneLight
 * @property {string} type
 * @property {Animated} [position]
 * @property {Animated} [direction]
 * @property {Animated} [shadow_density]
 *
 * @typedef {object} SceneObject
 * @property {string} [name]
 * @property {string} [shape]
 * @property {string} [mesh]
 * @property {unknown} [batch]
 * @property {Animated} [scale]
 * @property {Animated} [rotate]
 * @property {Animated} [translate]
 * @property {Vector} [spin]
 * @property {Vector | Vector[]} [matrix]
 * @property {boolean} [casts_shadow]
 * @property {{ volume?: string, receives?: boolean }} [shadow]
 * @property {SceneLight[]} [lights]
 * @property {SceneObject[]} [children]
 *
 * @typedef {object} Scene
 * @property {number} [time]
 * @property {string} [matrix_order]
 * @property {number} [samples]
 * @property {import('./camera.js').Camera} [camera]
 * @property {{ technique?: string, look?: string, method?: string, two_sided?: boolean, softness?: number }} [shadow]
 * @property {SceneLight[]} [lights]
 * @property {SceneObject[]} [objects]
 *
 * @typedef {number | Vector | { keyframes: [number, number | Vector][] }} Animated
 * @typedef {{ object: SceneObject, root: SceneObject, label: string, number: number }} ListedObject
 */

/** @param {SceneObject} object */
export const hasModel = (object) => Boolean(object.shape || object.mesh || object.batch);

/**
 * In the file's order, with the numbers of the selection pass: 0 for an object without a model.
 * @param {Scene} scene
 */
export function objectsOf(scene) {
  /** @type {ListedObject[]} */
  const list = [];
  let drawn = 0;
  /** @type {(objects: SceneObject[], prefix: string, root?: SceneObject) => void} */
  const add = (objects, prefix, root) => objects.forEach((object, i) => {
    const name = object.name || object.shape || (object.mesh || '').split('/').pop() || (object.batch ? 'batch' : 'group');
    list.push({ object, root: root || object, label: `${prefix}${i}: ${name}`, number: hasModel(object) ? ++drawn : 0 });
    add(object.children || [], `${prefix}${i}.`, root || object);
  });
  add(scene.objects || [], '');
  return list;
}

/**
 * In the order of their stencil captures.
 * @param {Scene} scene
 * @returns {{ light: SceneLight, carrier?: ListedObject }[]}
 */
export function lightsOf(scene) {
  const carried = objectsOf(scene).flatMap((carrier) => (carrier.object.lights || []).map((light) => ({ light, carrier })));
  return [...(scene.lights || []).map((light) => ({ light })), ...carried];
}

/**
 * The value, or that of the first keyframe, as a list.
 * @param {Animated} value
 * @returns {Vector}
 */
export function startOf(value) {
  if (typeof value === 'number') return [value];
  return Array.isArray(value) ? value : startOf(value.keyframes[0][1]);
}

/**
 * Changes each number, in every keyframe, so that an animated value stays animated.
 * @param {Animated} value
 * @param {(number: number, axis: number) => number} change
 * @returns {Animated}
 */
export function changed(value, change) {
  /** @param {number | Vector} still */
  const apply = (still) => (typeof still === 'number' ? change(still, 0) : still.map(change));
  if (typeof value === 'number' || Array.isArray(value)) return apply(value);
  return { ...value, keyframes: value.keyframes.map(([time, still]) => [time, apply(still)]) };
}

/**
 * @param {Scene} scene
 * @param {SceneObject} object One at the top level.
 * @param {Vector} offset In the world's space.
 */
export function moveObject(scene, object, offset) {
  if (!object.matrix) {
    object.translate = changed(object.translate || [0, 0, 0], (number, axis) => number + offset[axis]);
    return;
  }
  const numbers = object.matrix.flat();
  offset.forEach((distance, axis) => (numbers[scene.matrix_order === 'columns' ? 12 + axis : 4 * axis + 3] += distance));
  object.matrix = Array.from({ length: numbers.length / 4 }, (_, i) => numbers.slice(4 * i, 4 * i + 4));
}

/**
 * Planar shadows need a receiver. Without one, the first object that casts none is likely the floor.
 * @param {Scene} scene
 * @param {string} technique
 */
export function setTechnique(scene, technique) {
  scene.shadow = { ...scene.shadow, technique };
  const models = objectsOf(scene).map(({ object }) => object).filter(hasModel);
  const floor = models.find((object) => object.casts_shadow === false) || models[0];
  if (technique === 'planar' && floor && !models.some(({ shadow }) => shadow && shadow.receives)) {
    floor.shadow = { ...floor.shadow, receives: true };
  }
}

/**
 * Changes a speed of rotation without a jump at the moment shown.
 * @param {SceneObject} object
 * @param {number} axis
 * @param {number} speed
 * @param {number} time
 */
export function setSpin(object, axis, speed, time) {
  const spin = object.spin || [0, 0, 0];
  const jump = (speed - spin[axis]) * time;
  object.rotate = changed(object.rotate || [0, 0, 0], (angle, i) => (i === axis ? angle - jump : angle));
  object.spin = spin.map((each, i) => (i === axis ? speed : each));
}

/** @type {WeakMap<SceneObject, number>} The factor by which setModel has scaled an object. */
const fits = new WeakMap();

/**
 * @param {SceneObject} object
 * @param {{ shape: string } | { mesh: string }} model
 * @param {number} reach Of the model from its origin. It is scaled to that of a shape, 0.5.
 */
export function setModel(object, model, reach) {
  remove(object, ['shape', 'detail', 'mesh', 'batch', 'joints', 'skin']);
  const factor = 0.5 / reach / (fits.get(object) || 1);
  Object.assign(object, model, { scale: changed(object.scale || 1, (scale) => scale * factor) });
  fits.set(object, 0.5 / reach);
}

/**
 * @param {object | undefined} owner
 * @param {string[]} keys
 */
function remove(owner, keys) {
  for (const key of keys) if (owner) Reflect.deleteProperty(owner, key);
}

/**
 * A copy without the keys that a switch has made idle, which gnomon would refuse. The scene itself
 * keeps them for when the switch is turned back.
 * @param {Scene} scene
 */
export function withoutIdleKeys(scene) {
  /** @type {Scene} */
  const copy = JSON.parse(JSON.stringify(scene));
  const { technique = 'volumes', look } = copy.shadow || {};
  if (technique !== 'volumes') remove(copy.shadow, ['method', 'two_sided', 'extrusion', 'distance']);
  if (technique === 'none') remove(copy.shadow, ['look', 'copy_depth']);
  if (technique === 'none' || look === 'modulated') remove(copy.shadow, ['deferred', 'softness']);
  if (technique === 'none' || look !== 'modulated') {
    for (const { light } of lightsOf(copy)) remove(light, ['shadow_density', 'shadow_color']);
  }
  for (const { object } of objectsOf(copy)) {
    const { shadow } = object;
    if (technique !== 'planar') remove(shadow, ['receives']);
    if (technique !== 'volumes' || object.casts_shadow === false) remove(shadow, ['volume', 'distance']);
    if (shadow && shadow.volume !== 'translucent') remove(shadow, ['volume_color', 'volume_opacity']);
  }
  if (!(copy.camera || {}).projection && !objectsOf(copy).some(({ object }) => object.matrix)) remove(copy, ['matrix_order']);
  return copy;
}

/**
 * JSON with each list of numbers on one line, as people write it.
 * @param {Scene} scene
 */
export function sceneText(scene) {
  const text = JSON.stringify(withoutIdleKeys(scene), null, 2);
  return `${text.replace(/\[\n[-+\d.e,\s]*\]/g, (list) => list.replace(/\s/g, '').replace(/,/g, ', '))}\n`;
}
