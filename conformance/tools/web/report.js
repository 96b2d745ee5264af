// The report. It is whole without this script, which gives each unfolded case an inspector.
import { writeAddress } from './address.js';
import { find, findAll, onKey, startPage } from './dom.js';
import { OpenCase } from './open_case.js';
import { ReadersPlace } from './place.js';

/** @type {Map<HTMLElement, OpenCase>} */
const opened = new Map();

/**
 * Says if the case has been folded or unfolded since the last call.
 * @param {HTMLDetailsElement} element
 */
function followFolding(element) {
  const open = opened.get(element);
  if (element.open === (open !== undefined)) return false;
  if (open) {
    open.dispose();
    opened.delete(element);
  } else {
    opened.set(element, new OpenCase(element));
  }
  return true;
}

startPage();
const cases = findAll('.case', HTMLDetailsElement);
const reader = new ReadersPlace(cases, (element, left) => {
  for (const each of [...left, element]) {
    each.open = each === element;
    followFolding(each);
  }
  find('summary', HTMLElement, element).focus({ preventScroll: true });
});
reader.start();

for (const element of cases) {
  element.ontoggle = () => {
    if (!followFolding(element)) return;
    if (element.open) reader.choose(element);
    else if (element === reader.current()) writeAddress({ anchor: '' });
  };
  for (const type of ['focusin', 'pointerdown']) {
    element.addEventListener(type, () => {
      if (element.open) reader.choose(element);
      else if (!opened.has(reader.current() || element)) reader.mark(element);
    });
  }
  followFolding(element);
}
if (!reader.marked) reader.mark(cases.find((each) => each.open && !each.hidden));

onKey(({ key }) => {
  const current = reader.current();
  const open = current && opened.get(current);
  return open !== undefined && open.press(key);
});
