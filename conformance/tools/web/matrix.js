// The page of several devices.
import { find, findAll, startPage } from './dom.js';
import { ReadersPlace } from './place.js';

startPage();
const rows = findAll('.case', HTMLElement);
const place = new ReadersPlace(rows, (row) => find('a', HTMLElement, row).focus({ preventScroll: true }));
for (const row of rows) {
  for (const type of ['focusin', 'pointerdown']) row.addEventListener(type, () => place.choose(row));
}
// The headings stay above the rows, and are as high as the devices' names make them.
const headings = find('.matrix thead', HTMLElement);
const measureHeadings = () => document.documentElement.style.setProperty('--headings-height', `${headings.offsetHeight}px`);
new ResizeObserver(measureHeadings).observe(headings);
measureHeadings();
place.start();
