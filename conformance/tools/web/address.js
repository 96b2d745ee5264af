// A page's address says where the reader is: ?filter=WORDS&hide=VERDICT,VERDICT#CASE.

/** @typedef {{ words: string, hidden: string[], anchor: string }} Place */

const RETRY_MS = 1000;

/** @type {URL | undefined} What the browser has yet to accept. */
let pending;
let retry = 0;

/** @returns {Place} */
export function readAddress() {
  const { searchParams, hash } = pending || new URL(location.href);
  let anchor = hash.slice(1);
  try {
    anchor = decodeURIComponent(anchor);
  } catch (error) {
    // A percent sign that was typed stands for itself.
  }
  return { words: searchParams.get('filter') || '', hidden: (searchParams.get('hide') || '').split(',').filter(Boolean), anchor };
}

/** @param {string} anchor */
export const hashOf = (anchor) => `#${encodeURIComponent(anchor)}`;

/** Browsers refuse changes that come too fast, as under a held key, so the last one is tried again. */
function flushAddress() {
  window.clearTimeout(retry);
  if (!pending) return;
  try {
    history.replaceState(null, '', pending);
  } catch (error) {
    // Some refuse by throwing, and others in silence.
  }
  if (location.href === pending.href) pending = undefined;
  else retry = window.setTimeout(flushAddress, RETRY_MS);
  // On a reload, the browser's own idea of the place would override the case's.
  history.scrollRestoration = location.hash ? 'manual' : 'auto';
}

/**
 * Adds no step to the history.
 * @param {Partial<Place>} change
 */
export function writeAddress(change) {
  const { words, hidden, anchor } = { ...readAddress(), ...change };
  pending = new URL(location.href);
  for (const [name, value] of [['filter', words], ['hide', hidden.join()]]) {
    if (value) pending.searchParams.set(name, value);
    else if (pending.searchParams.has(name)) pending.searchParams.delete(name);
  }
  pending.hash = anchor && hashOf(anchor);
  flushAddress();
}

/**
 * Calls `follow` now, and whenever a link, Back or Forward changes the address.
 * @param {(place: Place) => void} follow
 */
export function onAddress(follow) {
  window.addEventListener('popstate', () => {
    pending = undefined;
    follow(readAddress());
  });
  follow(readAddress());
}
