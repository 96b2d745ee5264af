// Between a scene file and the scene that the page edits, which holds a little more.
import { techniqueOf } from './choices.js';
import { lightsOf, objectsOf, remove } from './scene.js';

/** @typedef {import('./scene.js').Scene} OpenScene */

// An object turns and grows about its origin, so a file can move a mesh there only in a child. The
// page shows the two as one object, with the child's transform as its `fit`.
const CENTRED = 'centred';
const PLACEMENT = ['name', 'scale', 'rotate', 'translate', 'spin', 'matrix', 'lights', 'children'];

/** @param {import('./scene.js').SceneObject} object */
function absorbCentredChild(object) {
  const [child, ...others] = object.children || [];
  if (!child || child.name !== CENTRED || !child.mesh || object.mesh || object.shape || object.batch) return;
  const fit = { scale: child.scale, translate: child.translate };
  if (PLACEMENT.some((key) => key in child && key !== 'name' && !(key in fit))) return;
  remove(child, PLACEMENT);
  Object.assign(object, child, { fit, children: others });
}

/** @param {import('./scene.js').SceneObject} object */
function splitOffCentredChild(object) {
  const { fit, children = [] } = object;
  remove(object, ['fit', 'traits']);
  if (!fit) return;
  const own = Object.entries(object).filter(([key]) => !PLACEMENT.includes(key));
  remove(object, own.map(([key]) => key));
  object.children = [{ name: CENTRED, ...Object.fromEntries(own), ...fit }, ...children];
}

/**
 * @param {string} text
 * @param {import('./scene.js').Traits[]} traits Of each object that has a model, in the file's order.
 */
export function openScene(text, traits) {
  /** @type {OpenScene} */
  const scene = JSON.parse(text);
  for (const { object } of objectsOf(scene)) absorbCentredChild(object);
  for (const { object, number } of objectsOf(scene)) object.traits = traits[number - 1];
  return scene;
}

/**
 * Removes the keys that a switch has made idle, which gnomon would refuse.
 * @param {OpenScene} scene
 */
function removeIdleKeys(scene) {
  const technique = techniqueOf(scene);
  const { look, softness } = scene.shadow || {};
  if (technique !== 'volumes') remove(scene.shadow, ['method', 'two_sided', 'extrusion', 'distance']);
  if (technique === 'none') remove(scene.shadow, ['look', 'copy_depth']);
  if (technique === 'none' || look === 'modulated') remove(scene.shadow, ['deferred', 'softness']);
  if (softness && scene.shadow && scene.shadow.deferred === false) remove(scene.shadow, ['deferred']);
  if (technique === 'none' || look !== 'modulated') {
    for (const { light } of lightsOf(scene)) remove(light, ['shadow_density', 'shadow_color']);
  }
  for (const { object } of objectsOf(scene)) {
    const { shadow, traits } = object;
    if (technique !== 'planar' || (traits && !traits.flat)) remove(shadow, ['receives']);
    if (technique !== 'volumes' || object.casts_shadow === false) remove(shadow, ['volume', 'distance']);
    if (shadow && shadow.volume !== 'translucent') remove(shadow, ['volume_color', 'volume_opacity']);
    if (traits && !traits.uvs) remove(object.material, ['texture', 'second_texture', 'alpha']);
  }
  if (!(scene.camera || {}).projection && !objectsOf(scene).some(({ object }) => object.matrix)) remove(scene, ['matrix_order']);
}

/**
 * A copy as gnomon reads it. The scene itself keeps its idle keys, for when a switch is turned back.
 * @param {OpenScene} scene
 */
export function fileOf(scene) {
  /** @type {OpenScene} */
  const copy = JSON.parse(JSON.stringify(scene));
  removeIdleKeys(copy);
  for (const { object } of objectsOf(copy)) splitOffCentredChild(object);
  return copy;
}

/**
 * JSON with each list of numbers on one line, as people write it.
 * @param {OpenScene} scene
 */
export function sceneText(scene) {
  const text = JSON.stringify(fileOf(scene), null, 2);
  return `${text.replace(/\[\n[-+\d.e,\s]*\]/g, (list) => list.replace(/\s/g, '').replace(/,/g, ', '))}\n`;
}
