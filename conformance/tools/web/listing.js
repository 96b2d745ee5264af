// The table of cases in the report and the matrix, which is built a part at a time.
import { hashOf } from './address.js';
import { badge, find, findAll, make } from './dom.js';

const ROWS_AT_ONCE = 250;
const DITTO = '\u3003';

/** @typedef {{ name: string, fields: string[], verdicts: string[] }} Line */

/** The lines of listing.html. Its table's headings say what each field is, and where a verdict leads. */
export class Listing {
  constructor() {
    this.body = find('[id="page:rows"]', HTMLElement);
    this.earlier = find('[id="page:earlier"]', HTMLButtonElement);
    this.more = find('[id="page:more"]', HTMLButtonElement);
    this.earlier.onclick = () => this.extend(this.start - ROWS_AT_ONCE, this.end);
    this.more.onclick = () => this.extend(this.start, this.end + ROWS_AT_ONCE);
    this.columns = findAll('.listing th', HTMLElement).map((heading) => heading.dataset);

    const source = find('[id="page:lines"]', HTMLElement);
    const texts = (find('pre', HTMLElement, source).textContent || '').split('\n').filter(Boolean);
    source.remove();
    let last = '';
    /** @type {Line[]} */
    this.lines = texts.map((text) => {
      const fields = text.split('\t');
      const end = fields.length - 1;
      if (fields[end] !== DITTO) last = fields[end];
      fields[end] = last;
      return { name: fields[0], fields, verdicts: fields.filter((field, i) => field && this.columns[i].kind === 'verdict') };
    });
    this.shown = this.lines;
    this.start = 0; // Of those, the ones that are built.
    this.end = 0;
  }

  /** @param {(name: string) => boolean} isShown */
  show(isShown) {
    this.shown = this.lines.filter((line) => isShown(line.name));
    find('[id="page:listing"]', HTMLElement).hidden = this.shown.length === 0;
    this.buildFrom(0);
  }

  /**
   * Builds it if need be; undefined if the case is not shown here.
   * @param {string} name
   */
  rowOf(name) {
    const index = this.shown.findIndex((line) => line.name === name);
    if (index < 0) return undefined;
    if (index < this.start || index >= this.end) this.buildFrom(index - (index % ROWS_AT_ONCE));
    return findAll('tr', HTMLElement, this.body)[index - this.start];
  }

  /** @param {number} start */
  buildFrom(start) {
    this.body.replaceChildren();
    this.start = this.end = start;
    this.extend(start, start + ROWS_AT_ONCE);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  extend(start, end) {
    /** @param {Line} line */
    const row = (line) => make('tr', {}, ...line.fields.map((_, column) => this.cell(line, column)));
    this.body.prepend(...this.shown.slice(start, this.start).map(row));
    this.body.append(...this.shown.slice(this.end, end).map(row));
    this.start = start;
    this.end = Math.min(end, this.shown.length);
    this.earlier.hidden = start === 0;
    this.earlier.textContent = `Show earlier (${start} left)`;
    this.more.hidden = this.end === this.shown.length;
    this.more.textContent = `Show more (${this.shown.length - this.end} left)`;
  }

  /**
   * @param {Line} line
   * @param {number} column
   */
  cell({ name, fields }, column) {
    const { kind = '', report } = this.columns[column];
    const field = fields[column];
    if (column === 0) return make('td', {}, make('a', { href: hashOf(name) }, name));
    if (kind !== 'verdict') return make('td', { className: kind }, field);
    if (!field) return make('td');
    return make('td', {}, report ? make('a', { href: report + hashOf(name) }, badge(field)) : badge(field));
  }
}
