// An unfolded case of the report: its planes, its inspector and its command.
import { find, findAll, make, messageOf } from './dom.js';
import { Inspector } from './inspector.js';
import { loadValues } from './values.js';

export class OpenCase {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.command = find('.command', HTMLElement, element);
    this.copier = make('button', { className: 'copy', onclick: () => this.copy() }, 'Copy');
    this.command.before(this.copier);

    this.mismatches = findAll('.mismatch', HTMLElement, element);
    /** @type {Map<string, HTMLElement[]>} */
    const byLabel = new Map();
    for (const mismatch of this.mismatches) {
      const { image = '', plane = '', sample = '' } = mismatch.dataset;
      const label = `${image.startsWith(plane) ? image : `${image}: ${plane}`}${sample ? ', by sample' : ''}`;
      byLabel.set(label, [...(byLabel.get(label) || []), mismatch]);
    }
    /** For each wrong plane of an image, its wrong samples. */
    this.planes = [...byLabel.values()];
    this.tabs = [...byLabel.keys()].map((label, i) => make('button', { onclick: () => this.selectPlane(i) }, label));
    this.samples = make('span', { className: 'samples' });
    this.bar = make('div', { className: 'toolbar planes' }, ...this.tabs, this.samples);
    this.problem = make('p', { className: 'quiet' });
    this.index = 0;
    /** @type {HTMLElement | undefined} */
    this.shown = undefined;
    if (this.mismatches.length === 0) return;
    this.inspector = new Inspector('Expected', 'Actual');
    if (this.mismatches.length > 1) this.mismatches[0].before(this.bar);
    this.mismatches[this.mismatches.length - 1].after(this.inspector.element, this.problem);
    element.classList.add('inspected');
    this.selectPlane(0);
  }

  dispose() {
    if (this.inspector) this.inspector.dispose();
    for (const added of [this.bar, this.copier, this.problem]) added.remove();
  }

  /**
   * The sample stays, if it is wrong there too.
   * @param {number} index
   */
  selectPlane(index) {
    const samples = this.planes[index];
    if (!samples) return;
    this.index = index;
    this.tabs.forEach((tab, i) => tab.setAttribute('aria-pressed', String(i === index)));
    const buttons = samples.filter((each) => each.dataset.sample).map((each) =>
      make('button', { onclick: () => this.show(each, true) }, each.dataset.sample || ''));
    this.samples.replaceChildren(...(buttons.length > 0 ? ['Wrong samples:', ...buttons] : []));
    const sample = this.shown && this.shown.dataset.sample;
    this.show(samples.find((each) => each.dataset.sample === sample) || samples[0], false);
  }

  nextSample() {
    const samples = this.planes[this.index];
    if (this.shown) this.show(samples[(samples.indexOf(this.shown) + 1) % samples.length], true);
  }

  /**
   * @param {HTMLElement} mismatch
   * @param {boolean} keepCursor To compare the samples of one pixel.
   */
  async show(mismatch, keepCursor) {
    const { inspector } = this;
    if (!inspector) return;
    this.shown = mismatch;
    const { at = '', plane = '', values = '', sample = '', format = '' } = mismatch.dataset;
    for (const each of this.mismatches) each.classList.toggle('shown', each === mismatch);
    for (const button of this.samples.children) button.setAttribute('aria-pressed', String(button.textContent === sample));
    const [x, y, width, height] = at.split(' ').map(Number);
    let problem = '';
    try {
      const arrays = await loadValues(values, plane, width * height);
      const data = { kind: plane, width, height, judged: true, format, ...arrays };
      if (mismatch === this.shown) inspector.show(data, { cursor: (keepCursor && inspector.cursor) || { x, y } });
    } catch (error) {
      problem = `Only the pictures are shown: ${messageOf(error)}`;
    }
    if (mismatch !== this.shown) return;
    this.problem.textContent = problem;
    inspector.element.hidden = problem !== '';
    this.element.classList.toggle('inspected', problem === '');
  }

  /** Without the clipboard, as on a plain HTTP server, the command is left selected. */
  async copy() {
    const selection = getSelection();
    if (selection) selection.selectAllChildren(this.command);
    try {
      await navigator.clipboard.writeText(this.command.textContent || '');
      this.copier.textContent = 'Copied';
    } catch (error) {
      this.copier.textContent = 'Press Ctrl-C';
    }
  }

  /** @param {string} key */
  press(key) {
    if (key === 'c') this.copy();
    else if (key === 'p') this.selectPlane((this.index + 1) % this.tabs.length);
    else if (key === 's') this.nextSample();
    else return this.inspector !== undefined && this.inspector.press(key);
    return true;
  }
}
