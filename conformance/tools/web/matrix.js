// The page of several devices.
import { find, findAll, onKey, startPage } from './dom.js';
import { neighbour, startFilter } from './filter.js';

startPage();
const rows = findAll('.case', HTMLElement);
startFilter(rows);
onKey(({ key }) => {
  const next = neighbour(rows, rows.find((row) => row.contains(document.activeElement)), key);
  if (next) find('a', HTMLElement, next).focus();
  return next !== undefined;
});
