// What every page needs from the document.

/**
 * The first match, which must exist and be of that type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T[]}
 */
export function findAll(selector, type, within = document) {
  return [...within.querySelectorAll(selector)].flatMap((each) => (each instanceof type ? [each] : []));
}

/**
 * A string among the children is text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Writing the same text again would cost a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} verdict */
export const badge = (verdict) => make('span', { className: `verdict ${verdict}` }, verdict);

/** @type {(value: number, min: number, max: number) => number} */
export const clamp = (value, min, max) => Math.min(Math.max(value, min), max);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Calls `handle` for keys that are not meant for a field or the browser. It says if it took the key.
 * @param {(event: KeyboardEvent) => boolean} handle
 */
export function onKey(handle) {
  document.addEventListener('keydown', (event) => {
    const { target } = event;
    const typing = target instanceof Element && target.matches('select, [type=search], [type=number]');
    if (typing || event.ctrlKey || event.altKey || event.metaKey || event.defaultPrevented) return;
    if (handle(event)) event.preventDefault();
  });
}

/** Shows what needs a script, and lets the reader override the system's theme. */
export function startPage() {
  const root = document.documentElement;
  root.classList.add('scripted');
  const toggle = () => {
    root.dataset.theme = getComputedStyle(root).colorScheme === 'dark' ? 'light' : 'dark';
    return true;
  };
  find('.theme', HTMLButtonElement).onclick = toggle;
  onKey(({ key }) => key === 't' && toggle());
}
