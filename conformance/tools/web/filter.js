// The filter of the report and the matrix: which cases are shown, and how many.
import { find, findAll, make, onKey, setText } from './dom.js';

/** A case of several devices counts as the gravest of its verdicts. */
const GRAVEST_FIRST = ['error', 'timeout', 'crash', 'fail', 'warn', 'pass', 'unsupported'];

/** @type {(a: string, b: string) => number} */
const byGravity = (a, b) => GRAVEST_FIRST.indexOf(a) - GRAVEST_FIRST.indexOf(b);

/**
 * Every word must occur, in either case; `*` stands for any part of a word.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function matcher(query) {
  const literal = query.replace(/[.+?^$|()[\]{}\\]/g, '\\$&');
  const words = literal.split(/\s+/).map((word) => new RegExp(word.split('*').filter(Boolean).join('\\S*'), 'i'));
  return (text) => words.every((word) => word.test(text));
}

/** @param {HTMLElement} element A case that is shown in full. */
export const nameOf = (element) => (find('b', HTMLElement, element).textContent || '').replace(/[\t\n]/g, ' ');

/**
 * Its name, purpose, verdicts, causes and wrong pixels, but not its commands, which are much alike.
 * @param {HTMLElement} element
 */
function searchedText(element) {
  const group = element.closest('.group');
  const parts = findAll('b, .verdict, summary *, p:not(.quiet), li, div.quiet, a[title]', HTMLElement, element);
  return [group && find('h3', HTMLElement, group).lastChild, ...parts].map((part) => part && part.textContent)
    .concat(parts.map((part) => part.title)).join(' ');
}

export class Filter {
  /**
   * @param {HTMLElement[]} cases Those that are shown in full.
   * @param {import('./listing.js').Listing} listing
   * @param {() => void} onEdit Called when the reader has changed the filter.
   */
  constructor(cases, listing, onEdit) {
    this.cases = new Map(cases.map((element) => [element, nameOf(element)]));
    this.listing = listing;
    /** @type {Map<string, { text: string, verdict: string }>} A case may be both listed and shown in full. */
    this.entries = new Map();
    for (const { name, fields, verdicts } of listing.lines) this.add(name, fields.join(' '), verdicts);
    for (const [element, name] of this.cases) {
      this.add(name, searchedText(element), findAll('.verdict', HTMLElement, element).map((each) => each.textContent || ''));
    }
    /** @type {Set<string>} */
    this.shown = new Set();

    const bar = find('.filter', HTMLElement);
    this.query = find('[type=search]', HTMLInputElement, bar);
    this.output = find('output', HTMLElement, bar);
    this.boxes = [...new Set([...this.entries.values()].map((entry) => entry.verdict))].sort(byGravity).map((verdict) => {
      const box = make('input', { type: 'checkbox', value: verdict, checked: true, autocomplete: 'off' });
      const caption = make('span');
      this.output.before(make('label', { className: `verdict ${verdict}` }, box, caption));
      return { box, caption };
    });
    bar.addEventListener('input', () => {
      this.apply();
      onEdit();
    });
    this.query.addEventListener('keydown', ({ key }) => ['Enter', 'Escape'].includes(key) && this.query.blur());
    onKey(({ key }) => {
      if (key === '/') this.query.focus();
      return key === '/';
    });
    this.apply();
    // The bar wraps on a narrow screen, and must cover neither a case nor the matrix's headings.
    const measure = () => document.documentElement.style.setProperty('--filter-height', `${bar.offsetHeight}px`);
    new ResizeObserver(measure).observe(bar);
    measure();
  }

  /**
   * @param {string} name
   * @param {string} text
   * @param {string[]} verdicts
   */
  add(name, text, verdicts) {
    const before = this.entries.get(name);
    this.entries.set(name, { text: before ? `${before.text} ${text}` : text, verdict: [...verdicts].sort(byGravity)[0] || '' });
  }

  setting() {
    return { words: this.query.value, hidden: this.boxes.filter(({ box }) => !box.checked).map(({ box }) => box.value) };
  }

  /** @param {{ words: string, hidden: string[] }} setting */
  set({ words, hidden }) {
    const before = JSON.stringify(this.setting());
    this.query.value = words;
    for (const { box } of this.boxes) box.checked = !hidden.includes(box.value);
    if (JSON.stringify(this.setting()) !== before) this.apply();
  }

  apply() {
    const { words, hidden } = this.setting();
    const matches = matcher(words);
    /** @type {Map<string, number>} A verdict that is hidden still says how many it would add. */
    const counts = new Map();
    this.shown.clear();
    for (const [name, { text, verdict }] of this.entries) {
      if (!matches(text)) continue;
      counts.set(verdict, (counts.get(verdict) || 0) + 1);
      if (!hidden.includes(verdict)) this.shown.add(name);
    }
    for (const { box, caption } of this.boxes) setText(caption, ` ${counts.get(box.value) || 0} ${box.value}`);
    setText(this.output, this.shown.size < this.entries.size ? `${this.shown.size} of ${this.entries.size}` : '');

    for (const [element, name] of this.cases) element.hidden = !this.shown.has(name);
    for (const section of findAll('main section', HTMLElement)) {
      const [all, shown] = ['.case', '.case:not([hidden])'].map((selector) => section.querySelectorAll(selector).length);
      section.hidden = shown === 0;
      const count = section.querySelector(':scope > h3 > .count');
      if (count) setText(count, shown < all ? `${shown} of ${all}` : String(all));
    }
    this.listing.show((name) => this.shown.has(name));
    setText(find('.unmatched', HTMLElement), this.shown.size === 0 && this.entries.size > 0 ? 'No case matches the filter.' : '');
  }
}
