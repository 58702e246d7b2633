import { h } from '../lib/dom.js';

const PAUSE_MS = 200;

/** A box that calls `search` whenever the typing pauses. @param {() => void} search */
export function searchInput(search) {
  let timer = 0;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS);
  };
  return h('input', { type: 'search', autocomplete: 'off', oninput });
}
