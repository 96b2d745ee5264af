// The report. It is whole without this script, which gives each unfolded case an inspector.
import { find, findAll, make, messageOf, onKey, startPage } from './dom.js';
import { neighbour, startFilter } from './filter.js';
import { Inspector } from './inspector.js';
import { unpackValues } from './plane.js';

/**
 * Runs a script of report/plane_values.cc, which leaves its values on its own element.
 * @param {string} src
 * @returns {Promise<string>}
 */
function loadValues(src) {
  return new Promise((resolve, reject) => {
    const script = make('script', { src });
    script.onload = script.onerror = () => {
      script.remove();
      if (script.dataset.values) resolve(script.dataset.values);
      else reject(new Error(`cannot read ${src}`));
    };
    document.head.append(script);
  });
}

/** What an unfolded case gains. */
class OpenCase {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.command = find('.command', HTMLElement, element);
    this.copier = make('button', { className: 'copy', onclick: () => this.copy() }, 'Copy');
    this.command.before(this.copier);

    this.mismatches = findAll('.mismatch', HTMLElement, element);
    this.tabs = this.mismatches.map(({ dataset: { capture = '', plane = '' } }, i) =>
      make('button', { onclick: () => this.select(i) }, capture.startsWith(plane) ? capture : `${capture}: ${plane}`));
    this.bar = make('div', { className: 'toolbar planes' }, ...this.tabs);
    this.problem = make('p', { className: 'quiet' });
    this.index = 0;
    if (this.mismatches.length === 0) return;
    this.inspector = new Inspector('Expected', 'Actual');
    if (this.tabs.length > 1) this.mismatches[0].before(this.bar);
    this.mismatches[this.mismatches.length - 1].after(this.inspector.element, this.problem);
    element.classList.add('inspected');
    this.select(0);
  }

  dispose() {
    if (this.inspector) this.inspector.dispose();
    for (const added of [this.bar, this.copier, this.problem]) added.remove();
  }

  /** @param {number} index */
  async select(index) {
    const { inspector } = this;
    if (!inspector) return;
    this.index = index;
    this.tabs.forEach((tab, i) => tab.setAttribute('aria-pressed', String(i === index)));
    this.mismatches.forEach((mismatch, i) => mismatch.classList.toggle('shown', i === index));
    const { at = '', plane = '', values = '' } = this.mismatches[index].dataset;
    const [x, y, width, height] = at.split(' ').map(Number);
    let problem = '';
    try {
      const arrays = await unpackValues(await loadValues(values), width * height);
      if (index === this.index) inspector.show({ kind: plane, width, height, judged: true, ...arrays }, { cursor: { x, y } });
    } catch (error) {
      problem = `Only the pictures are shown: ${messageOf(error)}`;
    }
    if (index !== this.index) return;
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
    else if (key === 'p') this.select((this.index + 1) % this.tabs.length);
    else return this.inspector !== undefined && this.inspector.press(key);
    return true;
  }
}

startPage();
const cases = findAll('.case', HTMLDetailsElement);
const clearFilter = startFilter(cases);
/** @type {Map<HTMLElement, OpenCase>} */
const opened = new Map();
/** @type {HTMLDetailsElement | undefined} The case that gets the keys. */
let current;

/** @param {HTMLDetailsElement} element */
function makeCurrent(element) {
  if (current) current.classList.remove('current');
  current = element;
  element.classList.add('current');
}

/** @param {HTMLDetailsElement} element */
function followFolding(element) {
  const open = opened.get(element);
  if (element.open && !open) opened.set(element, new OpenCase(element));
  if (element.open || !open) return;
  open.dispose();
  opened.delete(element);
}

/** @param {HTMLDetailsElement} element */
function visit(element) {
  if (element.hidden) clearFilter();
  element.open = true;
  followFolding(element);
  makeCurrent(element);
  find('summary', HTMLElement, element).focus({ preventScroll: true });
  element.scrollIntoView();
}

function followAddress() {
  const target = cases.find((each) => `#${each.id}` === location.hash);
  if (target) visit(target);
}

for (const element of cases) {
  element.ontoggle = () => followFolding(element);
  for (const type of ['focusin', 'pointerdown']) element.addEventListener(type, () => makeCurrent(element));
  followFolding(element);
}
if (cases.length > 0 && cases[0].open) makeCurrent(cases[0]);
window.addEventListener('hashchange', followAddress);
followAddress();

onKey(({ key }) => {
  const next = neighbour(cases, current, key);
  if (next) {
    if (current) current.open = false;
    history.replaceState(null, '', `#${next.id}`);
    visit(next);
    return true;
  }
  const open = current && opened.get(current);
  return open !== undefined && open.press(key);
});
