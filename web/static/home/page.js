import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { mountParts, setTitle } from '../lib/router.js';
import { newGame } from './new-game.js';
import { roomLists } from './room-lists.js';

export const strings = ['setup/strings', 'setup/strings/fields', 'home/strings'];
export const styles = ['games/board.css', 'home/home.css'];

/** Cards under the player's own games. */
const SECTIONS = [() => import('../tournaments/home-card.js')];

/** @param {import('../lib/router.js').PageContext} context */
export async function render(context) {
  setTitle(t('home.title'));
  const [{ picker, form }, { mine, others }] = await Promise.all([newGame(context), roomLists(context.signal)]);
  const lists = h('div.lists', mine);
  mountParts(SECTIONS, lists, { signal: context.signal });
  lists.append(others);
  return h(
    'div.page.home',
    h('div.welcome', h('h1', t('home.heading')), h('p.muted', t('home.pitch'))),
    picker,
    h('div.card.setup', form),
    lists,
  );
}
