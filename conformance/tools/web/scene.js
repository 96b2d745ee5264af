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
 * @typedef {object} Traits What only gnomon can tell of a model.
 * @property {boolean} uvs Whether it can have a texture.
 * @property {boolean} flat Whether it has few enough planes to receive planar shadows.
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
 * @property {Animated} [opacity]
 * @property {{ alpha?: boolean }} [material]
 * @property {{ invisible?: boolean, sprite?: boolean, level?: Animated, paint?: Animated }} [lighting]
 * @property {{ volume?: string, receives?: boolean }} [shadow]
 * @property {SceneLight[]} [lights]
 * @property {SceneObject[]} [children]
 * @property {Traits} [traits] This and `fit` are the page's own; see scene_file.js.
 * @property {{ scale?: Animated, translate?: Animated }} [fit] Applied to the mesh alone, before the object's transform.
 *
 * @typedef {object} SceneShadow
 * @property {string} [technique]
 * @property {string} [look]
 * @property {string} [method]
 * @property {boolean} [two_sided]
 * @property {number} [softness]
 * @property {boolean} [deferred]
 * @property {boolean} [copy_depth]
 *
 * @typedef {object} Scene
 * @property {number} [time]
 * @property {string} [matrix_order]
 * @property {number} [samples]
 * @property {boolean} [window]
 * @property {{ mode?: string, scissor?: boolean, depth_bounds?: boolean }} [lighting]
 * @property {import('./camera.js').Camera} [camera]
 * @property {SceneShadow} [shadow]
 * @property {SceneLight[]} [lights]
 * @property {SceneObject[]} [objects]
 *
 * @typedef {number | Vector | { keyframes: [number, number | Vector][] }} Animated
 * @typedef {{ object: SceneObject, root: SceneObject, label: string, number: number }} ListedObject
 */

/** @param {SceneObject} object */
export const hasModel = (object) => Boolean(object.shape || object.mesh || object.batch);

/** @param {SceneObject} object */
export const modelName = (object) => object.shape || (object.mesh || '').split('/').pop() || (object.batch ? 'batch' : 'group');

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
    const label = `${prefix}${i}: ${object.name || modelName(object)}`;
    list.push({ object, root: root || object, label, number: hasModel(object) ? ++drawn : 0 });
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

/** @type {(scene: Scene, axis: number) => number} Where a matrix has its translation. */
const translationIndex = (scene, axis) => (scene.matrix_order === 'columns' ? 12 + axis : 4 * axis + 3);

/**
 * What moveObject changes.
 * @param {Scene} scene
 * @param {SceneObject} object
 * @returns {Animated}
 */
export function positionOf(scene, { matrix, translate = [0, 0, 0] }) {
  return matrix ? [0, 1, 2].map((axis) => matrix.flat()[translationIndex(scene, axis)]) : translate;
}

/**
 * @param {Scene} scene
 * @param {SceneObject} object
 * @param {Vector} offset In its parent's space.
 */
export function moveObject(scene, object, offset) {
  if (!object.matrix) {
    object.translate = changed(object.translate || [0, 0, 0], (number, axis) => number + offset[axis]);
    return;
  }
  const numbers = object.matrix.flat();
  offset.forEach((distance, axis) => (numbers[translationIndex(scene, axis)] += distance));
  object.matrix = Array.from({ length: numbers.length / 4 }, (_, i) => numbers.slice(4 * i, 4 * i + 4));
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

/**
 * @param {SceneObject} object
 * @param {SceneObject} model A `shape`, or a `mesh` and its `fit`, with its `traits`.
 */
export function setModel(object, model) {
  remove(object, ['shape', 'detail', 'mesh', 'batch', 'joints', 'skin', 'animation', 'fit']);
  Object.assign(object, model);
}

/**
 * @param {object | undefined} owner
 * @param {string[]} keys
 */
export function remove(owner, keys) {
  for (const key of keys) if (owner) Reflect.deleteProperty(owner, key);
}
