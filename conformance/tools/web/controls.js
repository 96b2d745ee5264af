// Rows of controls. A row is updated, never made again, so that it keeps the focus and the pointer.
import { make, setText } from './dom.js';

/**
 * @typedef {object} Control
 * @property {string} key The same for controls that may use the same row.
 * @property {() => HTMLElement} build
 * @property {(row: HTMLElement, editing?: EventTarget) => void} update It leaves alone the field being edited.
 */

/** @type {(label: string, ...inputs: HTMLElement[]) => HTMLElement} */
function labelledRow(label, ...inputs) {
  for (const input of inputs) input.setAttribute('aria-label', label);
  return make(inputs.length > 1 ? 'div' : 'label', { className: 'row' }, label, ...inputs);
}

/**
 * Making the same options again would close the list under the pointer.
 * @param {HTMLSelectElement} select
 * @param {string[]} values
 * @param {string[]} labels
 */
export function setOptions(select, values, labels = values) {
  const { options } = select;
  if (options.length === values.length && values.every((value, i) => options[i].value === value && options[i].textContent === labels[i])) {
    return;
  }
  select.replaceChildren(...values.map((value, i) => new Option(labels[i], value)));
}

/**
 * A slider, and a field for exact values and those beyond its ends.
 * @param {string} label
 * @param {number} value
 * @param {[number, number]} range
 * @param {(value: number) => void} set
 * @returns {Control}
 */
export function slider(label, value, [min, max], set) {
  const length = Math.max(max - min, Math.abs(value) * 1e-9, 1e-15); // Or rounding could leave it none.
  const exponent = Math.floor(Math.log10(length / 100));
  const step = Number(`1e${exponent}`);
  const [low, high] = [Math.floor(Math.min(min, value) / step), Math.ceil(Math.max(max, value) / step)]
    .map((steps) => `${steps}e${exponent}`);
  return {
    key: `slider ${label}`,
    build: () => labelledRow(label, make('input', { type: 'range' }), make('input', { type: 'number', step: 'any' })),
    update(row, editing) {
      const [range, field] = row.querySelectorAll('input');
      if (range !== editing) Object.assign(range, { min: low, max: high, step: String(step), value: String(value) });
      if (field !== editing) field.value = String(Number(value.toFixed(Math.max(2 - exponent, 3))));
      for (const input of [range, field]) {
        input.oninput = () => {
          if (Number.isFinite(input.valueAsNumber)) set(input.valueAsNumber);
        };
      }
    },
  };
}

/**
 * With nothing else to choose, it only shows the value.
 * @template {string | number} Value
 * @param {string} label
 * @param {Value} value
 * @param {Value[]} options
 * @param {(value: Value) => void} set
 * @returns {Control}
 */
export function choice(label, value, options, set) {
  const all = options.includes(value) ? options : [value, ...options];
  return {
    key: `choice ${label}`,
    build: () => labelledRow(label, make('select')),
    update(row) {
      const [select] = row.querySelectorAll('select');
      setOptions(select, all.map(String));
      Object.assign(select, { value: String(value), disabled: all.length === 1 });
      select.oninput = () => set(all[select.selectedIndex]);
    },
  };
}

/** @type {(label: string, checked: boolean, set: (checked: boolean) => void, disabled?: boolean) => Control} */
export const toggle = (label, checked, set, disabled = false) => ({
  key: `toggle ${label}`,
  build: () => labelledRow(label, make('input', { type: 'checkbox' })),
  update(row) {
    const [box] = row.querySelectorAll('input');
    Object.assign(box, { checked, disabled });
    box.oninput = () => set(box.checked);
  },
});

/** @type {(text: string) => Control} */
export const note = (text) => ({
  key: `note ${text}`,
  build: () => make('p', { className: 'quiet' }),
  update: (row) => setText(row, text),
});

/**
 * @param {HTMLElement} box
 * @param {Control[]} controls Those that the box already has are in the same order.
 * @param {EventTarget} [editing]
 */
export function showControls(box, controls, editing) {
  for (const row of [...box.children]) {
    if (!controls.some(({ key }) => key === row.getAttribute('data-control'))) row.remove();
  }
  controls.forEach(({ key, build, update }, i) => {
    const there = box.children[i];
    const row = there instanceof HTMLElement && there.dataset.control === key ? there : box.insertBefore(build(), there || null);
    row.dataset.control = key;
    update(row, editing);
  });
}
