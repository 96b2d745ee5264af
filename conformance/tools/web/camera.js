// Moves a scene's camera.

/**
 * @typedef {number[]} Vec3
 *
 * @typedef {object} Camera
 * @property {Vec3} [position]
 * @property {Vec3} [look_at]
 * @property {Vec3} [up]
 * @property {Vec3} [right]
 * @property {Vec3} [forward]
 * @property {number} [fov]
 * @property {number} [fov_y]
 * @property {unknown} [projection]
 */

const STEEPEST = 0.995; // The cosine between the line of sight and `up`.

/** @type {(a: Vec3, b: Vec3, times: number) => Vec3} */
const plus = (a, b, times) => a.map((each, i) => each + times * b[i]);
/** @type {(a: Vec3, b: Vec3) => number} */
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vec3, b: Vec3) => Vec3} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(a: Vec3) => Vec3} */
const unit = (a) => a.map((each) => each / Math.hypot(...a));

/** @type {(v: Vec3, axis: Vec3, angle: number) => Vec3} Rodrigues' formula. */
const turned = (v, axis, angle) => {
  const along = plus([0, 0, 0], axis, dot(axis, v));
  return plus(plus(along, plus(v, along, -1), Math.cos(angle)), cross(axis, v), Math.sin(angle));
};

/** @param {Camera} camera */
export const fieldOfView = (camera) => camera.fov_y || camera.fov || 45;

/**
 * With the defaults filled in. A camera given by its axes looks at a point as far away as the origin.
 * @param {Camera} camera
 */
export function poseOf({ position = [0, 3, 8], look_at: lookAt = [0, 0, 0], up = [0, 1, 0], right, forward }) {
  const target = forward ? plus(position, unit(forward), Math.hypot(...position) || 1) : lookAt;
  const sight = plus(target, position, -1);
  return { position, target, sight, distance: Math.hypot(...sight), up: unit(up), right: unit(right || cross(sight, up)) };
}

/**
 * Turns the camera about the point that it looks at, as if the scene were dragged.
 * @param {Camera} camera
 * @param {number} rightward Radians.
 * @param {number} downward
 */
export function orbit(camera, rightward, downward) {
  const { target, sight, up, right } = poseOf(camera);
  const handedness = Math.sign(dot(right, cross(sight, up)));
  const steepness = Math.abs(dot(unit(turned(sight, right, -downward)), up));
  const tilt = !camera.forward && steepness > STEEPEST ? 0 : downward;
  /** @param {Vec3} v */
  const turn = (v) => turned(turned(v, right, -handedness * tilt), up, -handedness * rightward);
  camera.position = plus(target, turn(sight), -1);
  if (camera.forward) Object.assign(camera, { forward: turn(camera.forward), right: turn(right), up: turn(up) });
}

/**
 * @param {Camera} camera
 * @param {number} factor Of the distance to the point that it looks at.
 */
export function dolly(camera, factor) {
  const { target, sight } = poseOf(camera);
  camera.position = plus(target, sight, -factor);
}

/**
 * How far the point that the camera looks at must move to follow a drag.
 * @param {Camera} camera
 * @param {number} rightward In heights of the picture.
 * @param {number} downward
 */
export function dragOffset(camera, rightward, downward) {
  const { sight, distance, up, right } = poseOf(camera);
  const height = 2 * distance * Math.tan((fieldOfView(camera) * Math.PI) / 360);
  const upright = unit(plus(up, unit(sight), -dot(up, unit(sight))));
  return plus(plus([0, 0, 0], right, rightward * height), upright, -downward * height);
}
