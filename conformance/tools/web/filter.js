// The filter of the report and the matrix, and their table of cases, which is built a part at a time.
import { badge, find, findAll, make, onKey } from './dom.js';

const ROWS_AT_ONCE = 250;
const DITTO = '\u3003';

/** @typedef {{ text: string, verdicts: string[] }} Searchable */

/**
 * Every word must occur, in either case; `*` stands for any part of a word.
 * @param {string} query
 * @param {Set<string>} verdicts
 * @returns {(item: Searchable) => boolean}
 */
function matcher(query, verdicts) {
  const literal = query.replace(/[.+?^$|()[\]{}\\]/g, '\\$&');
  const words = literal.split(/\s+/).map((word) => new RegExp(word.split('*').filter(Boolean).join('\\S*'), 'i'));
  return (item) => item.verdicts.some((each) => verdicts.has(each)) && words.every((word) => word.test(item.text));
}

/** The lines of listing.html. Its table's headings say what each field is. */
class Listing {
  /** @param {Map<string, string>} anchors The id of each case that is shown in full. */
  constructor(anchors) {
    this.anchors = anchors;
    this.body = find('[id="page:rows"]', HTMLElement);
    this.more = find('[id="page:more"]', HTMLButtonElement);
    this.more.onclick = () => this.extend();
    this.kinds = findAll('.listing th', HTMLElement).map((heading) => heading.dataset.kind || '');

    const source = find('[id="page:lines"]', HTMLElement);
    const lines = (find('pre', HTMLElement, source).textContent || '').split('\n').filter(Boolean);
    source.remove();
    let last = '';
    this.rows = lines.map((line) => {
      const fields = line.split('\t');
      const end = fields.length - 1;
      if (fields[end] !== DITTO) last = fields[end];
      fields[end] = last;
      return { fields, text: fields.join(' '), verdicts: fields.filter((_, i) => this.kinds[i] === 'verdict') };
    });
    this.matching = this.rows;
  }

  /** @param {(item: Searchable) => boolean} matches */
  show(matches) {
    this.matching = this.rows.filter(matches);
    this.body.replaceChildren();
    this.extend();
  }

  extend() {
    const start = this.body.childElementCount;
    for (const { fields } of this.matching.slice(start, start + ROWS_AT_ONCE)) {
      this.body.append(make('tr', {}, ...fields.map((field, i) => this.cell(field, i))));
    }
    const left = this.matching.length - this.body.childElementCount;
    this.more.hidden = left === 0;
    this.more.textContent = `Show more (${left} left)`;
  }

  /**
   * @param {string} field
   * @param {number} column
   */
  cell(field, column) {
    const kind = this.kinds[column];
    const anchor = column === 0 && this.anchors.get(field);
    if (anchor) return make('td', {}, make('a', { href: `#${anchor}` }, field));
    return kind === 'verdict' ? make('td', {}, badge(field)) : make('td', { className: kind }, field);
  }
}

/**
 * Filters the listing and the cases that are shown in full. Returns a function that clears the filter.
 * @param {HTMLElement[]} cases
 */
export function startFilter(cases) {
  const bar = find('.filter', HTMLElement);
  const query = find('[type=search]', HTMLInputElement, bar);
  const boxes = findAll('[type=checkbox]', HTMLInputElement, bar);
  const items = cases.map((element) => {
    const group = element.closest('.group');
    const cause = group ? find('h3', HTMLElement, group).lastChild : null;
    const parts = [cause, ...element.querySelectorAll('summary, p, li, th')];
    return {
      element,
      name: find('b', HTMLElement, element).textContent || '',
      text: parts.map((part) => (part ? part.textContent : '')).join(' '),
      verdicts: findAll('.verdict', HTMLElement, element).map((each) => each.textContent || ''),
    };
  });
  const listing = new Listing(new Map(items.map(({ name, element }) => [name, element.id])));
  /** @param {typeof listing.rows} rows @param {typeof items} full */
  const count = (rows, full) => new Set([...rows.map((row) => row.fields[0]), ...full.map((item) => item.name)]).size;
  const total = count(listing.rows, items);

  const apply = () => {
    const matches = matcher(query.value, new Set(boxes.filter((box) => box.checked).map((box) => box.value)));
    for (const item of items) item.element.hidden = !matches(item);
    for (const section of findAll('main section', HTMLElement)) {
      section.hidden = !section.querySelector('.case:not([hidden])');
    }
    listing.show(matches);
    const shown = count(listing.matching, items.filter((item) => !item.element.hidden));
    find('output', HTMLElement, bar).textContent = shown < total ? `${shown} of ${total}` : '';
  };
  bar.addEventListener('input', apply);
  query.addEventListener('keydown', ({ key }) => ['Enter', 'Escape'].includes(key) && query.blur());
  onKey(({ key }) => {
    if (key === '/') query.focus();
    return key === '/';
  });
  apply();
  return () => {
    query.value = '';
    for (const box of boxes) box.checked = true;
    apply();
  };
}

/**
 * The visible case that `j` or `k` leads to, if the key is one of them and there is such a case.
 * @template {HTMLElement} Case
 * @param {Case[]} cases
 * @param {Case | undefined} current
 * @param {string} key
 * @returns {Case | undefined}
 */
export function neighbour(cases, current, key) {
  if (key !== 'j' && key !== 'k') return undefined;
  const order = key === 'j' ? cases : [...cases].reverse();
  return order.slice(current ? order.indexOf(current) + 1 : 0).find((each) => !each.hidden);
}
