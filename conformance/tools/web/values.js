// Reads the values of a wrong plane. report/plane_values.h gives their layout.
import { make } from './dom.js';
import { channels } from './plane.js';

/**
 * What the script leaves on its own element.
 * @param {string} src
 * @returns {Promise<DOMStringMap>}
 */
function runScript(src) {
  return new Promise((resolve) => {
    const script = make('script', { src });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(script.dataset);
    };
    document.head.append(script);
  });
}

/** @param {string} base64 */
function inflate(base64) {
  /** @type {new (format: string) => TransformStream<Uint8Array, Uint8Array>} */
  const Decompression = Reflect.get(window, 'DecompressionStream'); // TypeScript 4.8 lacks it.
  const packed = new Response(Uint8Array.from(atob(base64), (digit) => digit.charCodeAt(0))).body;
  return new Response(packed && packed.pipeThrough(new Decompression('deflate'))).arrayBuffer();
}

/**
 * @param {ArrayBuffer} buffer
 * @param {number} pixels
 */
function unpackValues(buffer, pixels) {
  const bytes = new Uint8Array(buffer);
  const size = (bytes.length - pixels) / 2;
  const stride = size / pixels;
  if (stride !== 1 && stride !== 4) throw new Error('the values are of another size');
  for (let i = stride; i < size; ++i) bytes[i] += bytes[i - stride];
  for (let i = 0; i < size; ++i) bytes[size + i] += bytes[i];
  return { expected: bytes.subarray(0, size), actual: bytes.subarray(size, 2 * size), marks: bytes.subarray(2 * size) };
}

/**
 * @param {string} kind
 * @param {Uint32Array} allowance
 * @param {number} expected
 * @returns {import('./plane.js').Span[]}
 */
function spansOf(kind, allowance, expected) {
  if (kind === 'depth') return [[(expected - allowance[0]) >>> 0, (expected + allowance[1]) >>> 0]];
  if (kind === 'color') {
    const [below, above] = [...allowance].map(channels);
    return channels(expected).map((level, c) => [(level - below[c]) & 255, (level + above[c]) & 255]);
  }
  /** @type {import('./plane.js').Span[]} */
  const runs = [];
  for (let value = 0; value < 256; ++value) {
    const distance = (value - expected) & 255;
    if (((allowance[distance >> 5] >>> (distance & 31)) & 1) === 0) continue;
    const last = runs[runs.length - 1];
    if (last && last[1] === value - 1) last[1] = value;
    else runs.push([value, value]);
  }
  return runs;
}

/**
 * @param {ArrayBuffer} buffer
 * @param {string} kind
 * @param {number} pixels
 * @returns {import('./plane.js').Permitted}
 */
function unpackPermitted(buffer, kind, pixels) {
  const words = kind === 'stencil' ? 8 : 2;
  const table = new Uint32Array(buffer, 4, new Uint32Array(buffer, 0, 1)[0] * words);
  const start = 4 + table.byteLength;
  const size = (buffer.byteLength - start) / pixels;
  const Numbers = [Uint8Array, Uint16Array, Uint32Array].find((type) => type.BYTES_PER_ELEMENT === size);
  if (!Numbers) throw new Error('the permitted values are of another size');
  const numbers = new Numbers(buffer, start);
  return (pixel, expected) => spansOf(kind, table.subarray(numbers[pixel] * words, (numbers[pixel] + 1) * words), expected);
}

/**
 * `permitted` is undefined for a run that did not record it.
 * @param {string} src
 * @param {string} kind
 * @param {number} pixels
 */
export async function loadValues(src, kind, pixels) {
  const { values, permitted } = await runScript(src);
  if (!values) throw new Error(`cannot read ${src}`);
  return {
    ...unpackValues(await inflate(values), pixels),
    permitted: permitted ? unpackPermitted(await inflate(permitted), kind, pixels) : undefined,
  };
}
