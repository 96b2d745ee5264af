// One captured plane: its values as text, and its pictures, which follow report/pictures.cc.

/**
 * @typedef {object} PlaneData
 * @property {string} kind color, depth or stencil.
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array} expected As in report/plane_values.h.
 * @property {Uint8Array} actual Empty without a device.
 * @property {Uint8Array} marks The judge's PixelMark for each pixel; empty if it found nothing wrong.
 * @property {boolean} judged
 * @property {string} [format] Of depth, such as d16s8. Without it, the values tell d24 from d32f.
 * @property {Permitted} [permitted]
 *
 * @typedef {[number, number]} Span The least and the greatest value.
 * @typedef {(pixel: number, expected: number) => Span[]} Permitted Each run of values; for colour, each channel's.
 * @typedef {{ stencil: number[], marks: number[] }} Palette Colours as in `opaque`; marks from FREE.
 * @typedef {{ color?: number, label: string }} LegendEntry
 */

const FREE = 1;
export const MARGINAL = 2;
const DIFFERS = 4; // Not the judge's mark: the value is not the oracle's, and is not wrong.
const MARK_NAMES = ['', 'free', 'marginal', 'wrong'];
const MAX_D24 = 0xffffff;
const MAX_LEGEND_VALUES = 16;

/** @type {(red: number, green: number, blue: number) => number} A pixel of an ImageData. */
const opaque = (red, green, blue) => red | (green << 8) | (blue << 16) | (255 << 24);

/** @param {number} level */
const grey = (level) => opaque(level, level, level);

/** @param {number} pixel */
export const channels = (pixel) => [0, 8, 16, 24].map((shift) => (pixel >>> shift) & 255);

/**
 * @param {HTMLElement} template Of inspector.html.
 * @returns {Palette}
 */
export function paletteOf(template) {
  const colors = (list = '') => list.split('#').slice(1).map((hex) => {
    const [blue, green, red] = channels(parseInt(hex, 16));
    return opaque(red, green, blue);
  });
  return { stencil: colors(template.dataset.stencil), marks: [...colors(template.dataset.marks), opaque(40, 130, 110)] };
}

/**
 * As DepthText of judge/finding_text.h writes it: the fewest digits that give this float back.
 * @param {number} float
 * @returns {string}
 */
function floatText(float) {
  if (float < 0 || Object.is(float, -0)) return `-${floatText(-float)}`;
  if (!Number.isFinite(float)) return float > 0 ? 'inf' : 'nan';
  const [mantissa, exponent] = float.toExponential(40).split('e');
  const digits = mantissa.replace('.', '');
  for (let length = 1; ; ++length) {
    // The nearer neighbour is tried first, or the even one. toPrecision would round a tie up.
    const down = Number(digits.slice(0, length));
    const rest = digits.slice(length);
    const up = /^50*$/.test(rest) ? down % 2 === 1 : rest >= '5';
    const shortest = (up ? [down + 1, down] : [down, down + 1])
      .map((whole) => Number(`${whole}e${Number(exponent) + 1 - length}`)).find((each) => Math.fround(each) === float);
    if (shortest === undefined) continue;
    const plain = shortest === 0 || (shortest >= 1e-4 && shortest < 1e16);
    return plain ? String(shortest) : shortest.toExponential().replace(/-(\d)$/, '-0$1');
  }
}

export class Plane {
  /**
   * @param {PlaneData} data
   * @param {Palette} palette
   */
  constructor(data, palette) {
    /** @param {Uint8Array} bytes */
    const values = (bytes) => (data.kind === 'stencil' ? bytes : new Uint32Array(bytes.slice().buffer));
    this.kind = data.kind;
    this.width = data.width;
    this.height = data.height;
    this.judged = data.judged;
    this.permitted = data.permitted;
    this.palette = palette;
    this.expected = values(data.expected);
    this.actual = values(data.actual);
    this.hasMarks = data.marks.length > 0;
    this.marks = new Uint8Array(this.actual.length);
    this.counts = [0, 0, 0, 0, 0];
    for (let i = 0; i < this.marks.length; ++i) {
      this.marks[i] = (this.hasMarks && data.marks[i]) || (this.actual[i] === this.expected[i] ? 0 : DIFFERS);
      ++this.counts[this.marks[i]];
    }
    /** The values that occur, in order; not kept for colour. */
    this.levels = data.kind === 'color' ? [] : distinct(this.expected, this.actual);
    // The bits of any float above 10^-37 exceed 24-bit depths.
    this.depthBits = parseInt((data.format || '').slice(1), 10) || (this.levels[this.levels.length - 1] > MAX_D24 ? 32 : 24);
  }

  /** @param {number} value */
  text(value) {
    if (this.kind === 'stencil') return String(value);
    if (this.kind === 'color') return `(${channels(value).join(', ')})`;
    const bits = this.depthBits;
    const depth = bits === 32 ? new Float32Array(Uint32Array.of(value).buffer)[0] : value / (2 ** bits - 1);
    return floatText(Math.fround(depth));
  }

  /**
   * As PermittedText of judge/finding_text.h writes it.
   * @param {number} pixel
   */
  permittedText(pixel) {
    if (!this.permitted) return 'unknown';
    const isColor = this.kind === 'color';
    const parts = this.permitted(pixel, this.expected[pixel]).map((span) =>
      [...new Set(span)].map((end) => (isColor ? end : this.text(end))).join(' to '));
    return isColor ? `(${parts.join(', ')})` : parts.join(' or ');
  }

  /** @param {number} mark */
  markName(mark) {
    if (mark !== DIFFERS) return MARK_NAMES[mark];
    return this.judged ? 'differs, permitted' : 'differs, not judged';
  }

  /** @returns {(value: number) => number} For stencil or depth. */
  colorScale() {
    if (this.kind === 'stencil') return (value) => this.palette.stencil[value];
    const last = Math.max(this.levels.length - 1, 1);
    const greys = new Map(this.levels.map((depth, rank) => [depth, grey(240 - Math.floor((220 * rank) / last))]));
    return (value) => greys.get(value) || 0;
  }

  /** @param {string} view expected, actual, difference or free. */
  picture(view) {
    const image = new ImageData(this.width, this.height);
    const pixels = new Uint32Array(image.data.buffer);
    const values = view === 'actual' ? this.actual : this.expected;
    if (this.kind === 'color') {
      pixels.set(values);
      const { data } = image;
      for (let i = 3; i < data.length; i += 4) data[i] = 255;
    } else {
      const colorOf = this.colorScale();
      for (let i = 0; i < pixels.length; ++i) pixels[i] = colorOf(values[i]);
    }
    if (view === 'expected' || view === 'actual') return image;
    for (let i = 0; i < pixels.length; ++i) {
      const mark = view === 'free' && this.marks[i] !== FREE ? 0 : this.marks[i];
      const sum = (pixels[i] & 255) + ((pixels[i] >> 8) & 255) + ((pixels[i] >> 16) & 255);
      pixels[i] = mark ? this.palette.marks[mark - FREE] : grey(sum / 9);
    }
    return image;
  }

  /** @returns {LegendEntry[]} */
  legend() {
    /** @type {LegendEntry[]} */
    const entries = [3, MARGINAL, FREE, DIFFERS].filter((mark) => this.counts[mark] > 0).map((mark) => ({
      color: this.palette.marks[mark - FREE],
      label: `${this.markName(mark)}: ${this.counts[mark]}`,
    }));
    const { levels } = this;
    if (this.kind === 'depth') {
      entries.push({ label: 'Depth, by rank:' }, { color: grey(240), label: this.text(levels[0]) });
      if (levels.length > 1) entries.push({ color: grey(20), label: this.text(levels[levels.length - 1]) });
    } else if (this.kind === 'stencil') {
      const shown = levels.slice(0, MAX_LEGEND_VALUES);
      entries.push({ label: 'Stencil:' }, ...shown.map((value) => ({ color: this.palette.stencil[value], label: String(value) })));
      if (shown.length < levels.length) entries.push({ label: `and ${levels.length - shown.length} more` });
    }
    return entries;
  }
}

/** @param {ArrayLike<number>[]} lists */
function distinct(...lists) {
  /** @type {Set<number>} */
  const values = new Set();
  for (const list of lists) {
    for (let i = 0; i < list.length; ++i) if (i === 0 || list[i] !== list[i - 1]) values.add(list[i]);
  }
  return [...Uint32Array.from(values).sort()];
}
