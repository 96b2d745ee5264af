// What a scene's other keys leave the panel to offer. A test holds these rules to gnomon's own.
import { hasModel, objectsOf } from './scene.js';

/**
 * @typedef {import('./scene.js').Scene} WholeScene
 * @typedef {import('./scene.js').SceneObject} OneObject
 */

/** @param {WholeScene} scene */
export const castsNoShadows = ({ lighting = {} }) => (lighting.mode || 'vertex') !== 'vertex';

/** @param {WholeScene} scene */
export const techniqueOf = (scene) => (castsNoShadows(scene) ? 'none' : (scene.shadow || {}).technique || 'volumes');

/** @param {WholeScene} scene */
const modelsOf = (scene) => objectsOf(scene).map(({ object }) => object).filter(hasModel);

/** @param {OneObject} object */
export const isDrawn = ({ lighting = {} }) => !lighting.invisible && lighting.paint === undefined;

/** @param {OneObject} object */
export function canReceive(object) {
  const { traits, lighting = {} } = object;
  return Boolean(traits && traits.flat) && isDrawn(object) && !lighting.sprite && lighting.level === undefined;
}

/** @param {WholeScene} scene */
export const receiversOf = (scene) => modelsOf(scene).filter((object) => canReceive(object) && (object.shadow || {}).receives);

/**
 * Planar shadows need a receiver. Without one, the first object that casts none is likely the floor.
 * @param {WholeScene} scene
 */
export function provideReceiver(scene) {
  if (techniqueOf(scene) !== 'planar' || receiversOf(scene).length > 0) return;
  const able = modelsOf(scene).filter(canReceive);
  const floor = able.find((object) => object.casts_shadow === false) || able[0];
  if (floor) floor.shadow = { ...floor.shadow, receives: true };
}

/** @param {OneObject} object */
const isTransparent = ({ opacity = 1, material = {} }) => opacity !== 1 || Boolean(material.alpha);

/**
 * Whether the scene's keys go together.
 * @param {WholeScene} scene
 */
function isDrawable(scene) {
  const { look, softness = 0, deferred, copy_depth: copies = false } = scene.shadow || {};
  const { scissor, depth_bounds: depthBounds } = scene.lighting || {};
  const models = modelsOf(scene);
  const technique = techniqueOf(scene);
  if (technique === 'none') return !models.some(({ lighting = {} }) => lighting.invisible);
  if (technique === 'planar' && !models.some(canReceive)) return false;
  const modulated = look === 'modulated';
  if (modulated && models.some(isTransparent)) return false;
  if ((scissor || depthBounds) && (modulated || softness > 0)) return false;
  const fetches = !modulated && (Boolean(deferred) || softness > 0);
  return !scene.window || (scene.samples || 1) > 1 || fetches === copies;
}

/**
 * Those of the values that the key may take. It is `samples`, or one of the scene's `shadow`.
 * @template {string | number} Value
 * @param {WholeScene} scene
 * @param {string} key
 * @param {Value[]} values
 */
export const permitted = (scene, key, values) => values.filter((value) =>
  isDrawable({ ...scene, ...(key === 'samples' ? { samples: Number(value) } : { shadow: { ...scene.shadow, [key]: value } }) }));
