// The image inspector of the report and the viewer: up to three panes with one zoom and one cursor.
import { clamp, find, findAll, make, setText } from './dom.js';
import { MARGINAL, Plane, channels, paletteOf } from './plane.js';

/**
 * @typedef {{ x: number, y: number }} Point
 *
 * @typedef {object} Gestures For a page that has its own use for the pointer. Ctrl then pans.
 * @property {(pixel: Point) => void} click
 * @property {(right: number, down: number, shift: boolean) => void} drag In heights of the picture.
 * @property {(steps: number) => void} wheel
 */

const BLINK_MS = 450;
const MAX_CELL = 96; // Screen pixels for one of the picture's.
const GRID_CELL = 12;
const NUMBER_CELL = 26;
const CLICK_SLACK = 4;

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Setting a size allocates, even if it is the same.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function sized(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d');
  if (!context) throw new Error('this browser has no canvas');
  return context;
}

export class Inspector {
  /**
   * @param {string} expected What the page calls the two pictures.
   * @param {string} actual
   * @param {Gestures} [gestures]
   */
  constructor(expected, actual, gestures) {
    const template = find('[id="page:inspector"]', HTMLTemplateElement);
    this.palette = paletteOf(template);
    this.element = find('.inspector', HTMLElement, document.importNode(template.content, true));
    this.panes = find('.panes', HTMLElement, this.element);
    this.canvases = findAll('canvas', HTMLCanvasElement, this.element);
    this.buttons = findAll('button', HTMLButtonElement, this.element);
    /** @type {Record<string, string>} */
    this.names = { expected, actual, difference: 'Difference', free: 'Free pixels' };
    this.gestures = gestures;
    /** @type {Plane | undefined} */
    this.plane = undefined;
    /** @type {Map<string, { canvas: HTMLCanvasElement, of: Plane }>} Each view, as last painted. */
    this.pictures = new Map();
    /** @type {ArrayLike<number>} Not zero at the pixels to outline. */
    this.outlined = [];
    this.mode = 'all';
    this.blinked = false;
    this.timer = 0;
    this.zoom = 1; // 1 fits the pane.
    this.centre = { x: 0, y: 0 };
    /** @type {Point | undefined} */
    this.cursor = undefined;

    for (const button of this.buttons) {
      if (button.value in this.names) button.textContent = this.names[button.value];
      button.onclick = () => this.press(button.dataset.key || '');
    }
    for (const canvas of this.canvases) this.listen(canvas);
    this.panes.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step || event.shiftKey || event.altKey) return;
      event.preventDefault();
      const from = this.cursor || this.centre;
      this.goTo({ x: Math.floor(from.x) + step[0], y: Math.floor(from.y) + step[1] });
    };
    this.resizes = new ResizeObserver(() => this.draw());
    this.resizes.observe(this.panes);
  }

  dispose() {
    window.clearInterval(this.timer);
    this.resizes.disconnect();
    this.element.remove();
  }

  /**
   * The view, the zoom and the cursor stay, if they can.
   * @param {import('./plane.js').PlaneData} data
   * @param {{ cursor?: Point, outlined?: Uint8Array }} extras
   */
  show(data, { cursor, outlined } = {}) {
    const plane = new Plane(data, this.palette);
    this.plane = plane;
    this.outlined = outlined || [];
    this.panes.style.setProperty('--shape', String(plane.width / plane.height));
    for (const button of this.buttons) button.disabled = !this.allows(button, plane);
    find('.legend', HTMLElement, this.element).replaceChildren(...plane.legend().map(({ color, label }) => {
      if (color === undefined) return make('span', {}, label);
      const swatch = make('i');
      swatch.style.background = `rgb(${channels(color).slice(0, 3).join()})`;
      return make('span', {}, swatch, label);
    }));
    if (cursor) this.goTo(cursor);
    else this.draw();
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {Plane} plane
   */
  allows(button, plane) {
    if (button.value === 'free' || button.dataset.key === 'w') return plane.hasMarks;
    return plane.actual.length > 0 || ['', 'expected'].includes(button.value);
  }

  /**
   * Does what the button with this key does. Says if there is one.
   * @param {string} key
   */
  press(key) {
    const button = this.buttons.find((each) => each.dataset.key === key.replace('=', '+'));
    if (!button || button.disabled || !this.plane) return false;
    if (button.value) this.setMode(button.value === 'blink' && this.mode === 'blink' ? 'all' : button.value);
    else if (key === 'w') this.goToNextWrong(this.plane);
    else if (key === '0') this.zoomBy(0, this.centre);
    else this.zoomBy(key === '-' ? 0.5 : 2, this.cursor ? { x: this.cursor.x + 0.5, y: this.cursor.y + 0.5 } : this.centre);
    return true;
  }

  /** @param {string} mode */
  setMode(mode) {
    this.mode = mode;
    window.clearInterval(this.timer);
    if (mode === 'blink') {
      this.timer = window.setInterval(() => {
        this.blinked = !this.blinked;
        this.draw();
      }, BLINK_MS);
    }
    this.draw();
  }

  /**
   * The first press zooms in on the cursor, if that is on a wrong pixel.
   * @param {Plane} plane
   */
  goToNextWrong({ marks, width }) {
    const near = this.cell() >= NUMBER_CELL;
    const start = this.cursor ? this.cursor.y * width + this.cursor.x + (near ? 1 : 0) : 0;
    for (let step = 0; step < marks.length; ++step) {
      const i = (start + step) % marks.length;
      if (marks[i] !== MARGINAL && marks[i] !== MARGINAL + 1) continue;
      if (!near) this.zoom *= (NUMBER_CELL + 2) / this.cell();
      this.cursor = { x: i % width, y: Math.floor(i / width) };
      this.centre = { x: this.cursor.x + 0.5, y: this.cursor.y + 0.5 };
      break;
    }
    this.draw();
  }

  /**
   * Moves the cursor, and pans if it would be out of sight.
   * @param {Point} pixel
   */
  goTo(pixel) {
    if (!this.plane) return;
    const x = clamp(pixel.x, 0, this.plane.width - 1);
    const y = clamp(pixel.y, 0, this.plane.height - 1);
    const reach = this.reach();
    this.cursor = { x, y };
    this.centre = { x: clamp(this.centre.x, x + 1 - reach.x, x + reach.x), y: clamp(this.centre.y, y + 1 - reach.y, y + reach.y) };
    this.draw();
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The point of the picture that stays where it is.
   */
  zoomBy(factor, fixed) {
    const zoom = Math.max(Math.min(this.zoom * factor, (this.zoom * MAX_CELL) / this.cell()), 1);
    const kept = this.zoom / zoom;
    this.centre = { x: fixed.x + (this.centre.x - fixed.x) * kept, y: fixed.y + (this.centre.y - fixed.y) * kept };
    this.zoom = zoom;
    this.draw();
  }

  /** The size on screen of one of the picture's pixels. */
  cell() {
    const { clientWidth, clientHeight } = this.canvases[0];
    if (!this.plane || clientWidth === 0) return 1;
    return this.zoom * Math.min(clientWidth / this.plane.width, clientHeight / this.plane.height);
  }

  /** Half of a pane, in the picture's pixels. */
  reach() {
    return { x: this.canvases[0].clientWidth / this.cell() / 2, y: this.canvases[0].clientHeight / this.cell() / 2 };
  }

  /** @param {HTMLCanvasElement} canvas */
  listen(canvas) {
    /** @param {MouseEvent} event */
    const pointOf = (event) => {
      const box = canvas.getBoundingClientRect();
      return {
        x: this.centre.x + (event.clientX - box.left - box.width / 2) / this.cell(),
        y: this.centre.y + (event.clientY - box.top - box.height / 2) / this.cell(),
      };
    };
    /** @param {MouseEvent} event */
    const pixelOf = (event) => {
      const { x, y } = pointOf(event);
      const inside = this.plane && x >= 0 && y >= 0 && x < this.plane.width && y < this.plane.height;
      return inside ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
    };
    /** @type {PointerEvent | undefined} The last event of a press. */
    let held;
    let dragged = false;

    canvas.onpointerdown = (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      held = event;
      dragged = false;
    };
    canvas.onpointermove = (event) => {
      if (held) {
        const [right, down] = [event.clientX - held.clientX, event.clientY - held.clientY];
        dragged = dragged || Math.hypot(right, down) > CLICK_SLACK;
        if (!dragged) return;
        held = event;
        this.drag(right / this.cell(), down / this.cell(), event);
      }
      this.cursor = pixelOf(event) || this.cursor;
      this.draw();
    };
    canvas.onpointerup = (event) => {
      const pixel = pixelOf(event);
      if (held && !dragged && pixel) {
        this.goTo(pixel);
        if (this.gestures) this.gestures.click(pixel);
      }
      held = undefined;
    };
    canvas.onpointercancel = () => (held = undefined);
    // In a report the plain wheel scrolls the page.
    canvas.addEventListener('wheel', (event) => {
      const steps = clamp(event.deltaY / 100, -1, 1);
      if (event.ctrlKey) this.zoomBy(1.5 ** -steps, pointOf(event));
      else if (this.gestures) this.gestures.wheel(steps);
      else return;
      event.preventDefault();
    }, { passive: false });
  }

  /**
   * @param {number} right In the picture's pixels.
   * @param {number} down
   * @param {PointerEvent} event
   */
  drag(right, down, { ctrlKey, shiftKey }) {
    if (this.gestures && this.plane && !ctrlKey) {
      this.gestures.drag(right / this.plane.height, down / this.plane.height, shiftKey);
    } else {
      this.centre = { x: this.centre.x - right, y: this.centre.y - down };
    }
  }

  /** @param {Plane} plane */
  modeFor(plane) {
    if (plane.actual.length === 0) return 'expected';
    return this.mode === 'free' && !plane.hasMarks ? 'difference' : this.mode;
  }

  draw() {
    const { plane } = this;
    if (!plane) return;
    const mode = this.modeFor(plane);
    let views = mode === 'all' ? ['expected', 'actual', 'difference'] : [mode];
    if (mode === 'blink') views = [this.blinked ? 'actual' : 'expected'];
    this.panes.classList.toggle('single', views.length === 1);
    findAll('figure', HTMLElement, this.panes).forEach((figure, i) => {
      figure.hidden = i >= views.length;
      setText(find('figcaption', HTMLElement, figure), this.names[views[i]] || '');
    });
    for (const button of this.buttons) {
      if (button.value) button.setAttribute('aria-pressed', String(button.value === mode));
    }

    const reach = this.reach();
    /** @type {(centre: number, half: number, size: number) => number} */
    const within = (centre, half, size) => (2 * half >= size ? size / 2 : clamp(centre, half, size - half));
    this.centre = { x: within(this.centre.x, reach.x, plane.width), y: within(this.centre.y, reach.y, plane.height) };
    views.forEach((view, i) => this.drawPane(this.canvases[i], plane, view));
    setText(find('.zoom', HTMLElement, this.element), `${this.cell().toFixed(1)}\u00d7`);
    setText(find('.readout', HTMLElement, this.element), this.readout(plane));
  }

  /** @param {Plane} plane */
  readout(plane) {
    if (!this.cursor) return '';
    const { x, y } = this.cursor;
    const i = y * plane.width + x;
    const parts = [`(${x}, ${y})`, `${this.names.expected.toLowerCase()} ${plane.text(plane.expected[i])}`];
    if (plane.actual.length > 0) {
      parts.push(`${this.names.actual.toLowerCase()} ${plane.text(plane.actual[i])}`);
      if (plane.permitted) parts.push(`permitted ${plane.permittedText(i)}`);
      parts.push(plane.markName(plane.marks[i]));
    }
    return parts.join('   ').trim();
  }

  /**
   * @param {Plane} plane
   * @param {string} view
   */
  picture(plane, view) {
    const made = this.pictures.get(view);
    if (made && made.of === plane) return made.canvas;
    const image = plane.picture(view);
    const { outlined } = this;
    for (let i = 0; view === 'expected' && i < outlined.length; ++i) {
      const beside = !outlined[i] && (outlined[i - plane.width] || outlined[i + plane.width] ||
        (i % plane.width > 0 && outlined[i - 1]) || ((i + 1) % plane.width > 0 && outlined[i + 1]));
      if (beside) image.data.set([255, 160, 0], 4 * i);
    }
    const canvas = made ? made.canvas : make('canvas');
    sized(canvas, plane.width, plane.height).putImageData(image, 0, 0);
    this.pictures.set(view, { canvas, of: plane });
    return canvas;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Plane} plane
   * @param {string} view
   */
  drawPane(canvas, plane, view) {
    const cell = this.cell();
    const reach = this.reach();
    const context = sized(canvas, Math.round(canvas.clientWidth * devicePixelRatio), Math.round(canvas.clientHeight * devicePixelRatio));
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate((reach.x - this.centre.x) * cell, (reach.y - this.centre.y) * cell);
    context.imageSmoothingEnabled = cell * devicePixelRatio < 1; // Or a thin line could vanish.
    context.drawImage(this.picture(plane, view), 0, 0, plane.width * cell, plane.height * cell);
    if (cell >= GRID_CELL) this.drawCells(context, plane, view);
    if (!this.cursor) return;
    const size = Math.max(cell, 11);
    const corner = (/** @type {number} */ pixel) => (pixel + 0.5) * cell - size / 2;
    ['#000', '#fff'].forEach((color, i) => {
      Object.assign(context, { strokeStyle: color, lineWidth: 3.5 - 2 * i });
      if (this.cursor) context.strokeRect(corner(this.cursor.x), corner(this.cursor.y), size, size);
    });
  }

  /**
   * The grid, and in each cell of a stencil plane its value.
   * @param {CanvasRenderingContext2D} context
   * @param {Plane} plane
   * @param {string} view
   */
  drawCells(context, plane, view) {
    const cell = this.cell();
    const reach = this.reach();
    /** @type {(centre: number, half: number, size: number) => number[]} */
    const visible = (centre, half, size) => {
      const first = Math.max(Math.floor(centre - half), 0);
      return Array.from({ length: Math.min(Math.ceil(centre + half), size) - first }, (_, i) => first + i);
    };
    const columns = visible(this.centre.x, reach.x, plane.width);
    const rows = visible(this.centre.y, reach.y, plane.height);
    context.fillStyle = '#8885';
    for (const x of columns) context.fillRect(x * cell, 0, 1, plane.height * cell);
    for (const y of rows) context.fillRect(0, y * cell, plane.width * cell, 1);

    if (cell < NUMBER_CELL || plane.kind !== 'stencil' || (view !== 'expected' && view !== 'actual')) return;
    Object.assign(context, { font: '11px monospace', textAlign: 'center', textBaseline: 'middle' });
    for (const y of rows) {
      for (const x of columns) {
        const value = plane[view][y * plane.width + x];
        const [red, green, blue] = channels(this.palette.stencil[value]);
        context.fillStyle = 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? '#000' : '#fff';
        context.fillText(String(value), (x + 0.5) * cell, (y + 0.5) * cell);
      }
    }
  }
}
