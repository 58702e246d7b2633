// A card of the account page that lists what a route answers, and is redrawn after each change.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';

/** @typedef {import('../lib/dom.js').Child} Child */
/** @typedef {(method: string, path: string, body?: object) => Promise<any>} Change Calls the server, then redraws. */

/** @type {(title: string, path: string, draw: (answer: any, change: Change) => Child) => Promise<HTMLElement>} */
export async function fetchedCard(title, path, draw) {
  const element = h('section.card.stack', { tabindex: -1 });
  const redraw = async () => fill(element, h('h2', title), draw(await api('GET', path), change));
  /** @type {Change} */
  const change = async (method, route, body) => {
    const answer = await api(method, route, { body });
    // A new token must be shown even if the list can't be.
    await redraw().catch(() => {});
    element.focus({ preventScroll: true });
    return answer;
  };
  await redraw();
  return element;
}

/** @type {(words: Child, ...controls: Child[]) => HTMLElement} */
export const listItem = (words, ...controls) => h('li', h('div.item.wraps', h('span', words), h('div.row', controls)));
