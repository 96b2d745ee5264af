// Where the reader is in the report or the matrix: the filter, the current case and the address agree.
import { onAddress, readAddress, writeAddress } from './address.js';
import { find, findAll, onKey, setText } from './dom.js';
import { Filter, nameOf } from './filter.js';
import { Listing } from './listing.js';

/** @template {HTMLElement} Case */
export class ReadersPlace {
  /**
   * @param {Case[]} cases Those that are shown in full.
   * @param {(element: Case, left: Case[]) => void} enter Readies a case that a link or a key leads to, and gives it the focus.
   */
  constructor(cases, enter) {
    this.cases = cases;
    this.enter = enter;
    this.listing = new Listing();
    this.filter = new Filter(cases, this.listing, () => this.followFilter());
    /** @type {HTMLElement | undefined} A case or a row of the listing, and never a hidden one. */
    this.marked = undefined;

    this.listing.body.addEventListener('click', ({ target }) => {
      const link = target instanceof Element && target.closest('td:not(:first-child) a');
      const row = link && link.closest('tr');
      if (row) this.choose(row);
    });
    onKey(({ key }) => ['j', 'k'].includes(key) && this.step(key === 'j' ? cases : [...cases].reverse()));
  }

  /** Goes to what the address names, now and whenever it changes. */
  start() {
    onAddress((place) => {
      this.filter.set(place);
      this.followAnchor(place.anchor);
    });
  }

  /** The case that gets the keys. */
  current() {
    return this.cases.find((each) => each === this.marked);
  }

  /** @param {HTMLElement | undefined} element */
  mark(element) {
    if (this.marked) this.marked.classList.remove('current');
    this.marked = element;
    if (element) element.classList.add('current');
  }

  /**
   * Marks it, and puts it in the address.
   * @param {HTMLElement} element
   */
  choose(element) {
    this.mark(element);
    setText(find('.missing', HTMLElement), '');
    const name = element.matches('.case') ? nameOf(element) : find('td', HTMLElement, element).textContent;
    writeAddress({ ...this.filter.setting(), anchor: element.id || name || '' });
  }

  /** @param {Case[]} order */
  step(order) {
    const current = this.current();
    const next = order.slice(current ? order.indexOf(current) + 1 : 0).find((each) => !each.hidden);
    if (next) this.visit(next, current ? [current] : []);
    return next !== undefined;
  }

  /**
   * @param {Case} element
   * @param {Case[]} left
   */
  visit(element, left) {
    this.enter(element, left);
    this.choose(element);
    element.scrollIntoView();
  }

  followFilter() {
    const { anchor } = readAddress();
    const current = this.current();
    const row = current || !this.marked ? undefined : this.listing.rowOf(anchor);
    this.mark(current && !current.hidden ? current : row);
    writeAddress({ ...this.filter.setting(), anchor: this.marked ? anchor : '' });
  }

  /**
   * The filter gives way if it would hide the target.
   * @param {string} anchor A case's id or name, or another id of the page.
   */
  followAnchor(anchor) {
    const notice = find('.missing', HTMLElement);
    setText(notice, '');
    if (!anchor) return;
    const clearFilter = () => this.filter.set({ words: '', hidden: [] });
    const target = document.getElementById(anchor);
    const candidates = target && target.matches('.group') ? findAll('.case', HTMLElement, target) : [target];
    const meant = this.cases.filter((each) => candidates.includes(each) || nameOf(each) === anchor);
    if (meant.length > 0) {
      if (meant.every((each) => each.hidden)) clearFilter();
      const [element] = meant.filter((each) => !each.hidden);
      this.visit(element, this.cases.filter((each) => each !== element));
      if (target) target.scrollIntoView();
    } else if (this.filter.entries.has(anchor)) {
      if (!this.filter.shown.has(anchor)) clearFilter();
      const row = this.listing.rowOf(anchor);
      if (!row) return;
      this.choose(row);
      row.scrollIntoView({ block: 'center' });
    } else if (!target) {
      setText(notice, `This page has no case ${anchor}.`);
    }
  }
}
