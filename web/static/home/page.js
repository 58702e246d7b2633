import { ApiError, backoff, errorText } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { isMembersOnly } from '../lib/members.js';
import { mountParts, setTitle } from '../lib/router.js';
import { newGame } from './new-game.js';
import { ownGames, publicGames } from './room-lists.js';

export const strings = ['setup/strings', 'setup/strings/fields', 'inbox/strings', 'home/strings'];
export const styles = ['games/board.css', 'home/home.css'];

/** Cards under the player's own games. */
const SECTIONS = [() => import('./opponents.js'), () => import('../tournaments/home-card.js')];
/** The form needs the server. After this long, the reader's games show without it. */
const FORM_WAIT_MS = 2000;

/**
 * Draws the form for a new game, and goes on trying while the server can't be reached.
 * @type {(slot: HTMLElement, context: import('../lib/router.js').PageContext, attempt?: number) => Promise<void>}
 */
async function drawForm(slot, context, attempt = 1) {
  try {
    const { picker, form } = await newGame(context);
    fill(slot, picker, h('div.card.setup', form));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(slot, h('p.notice', errorText(error)));
    setTimeout(() => context.signal.aborted || drawForm(slot, context, attempt + 1), backoff(attempt + 2));
  }
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render(context) {
  const { signal } = context;
  setTitle(t('home.title'));
  const lists = h('div.lists', ownGames(signal));
  mountParts(SECTIONS, lists, { signal });
  lists.append(publicGames(signal));
  const form = h('div.slot');
  const myClass = h('div.slot');
  mountParts([() => import('./class-card.js')], myClass, { signal });
  await Promise.race([drawForm(form, context), new Promise((resume) => setTimeout(resume, FORM_WAIT_MS))]);
  return h(
    'div.page.home',
    myClass,
    h(
      'div.welcome',
      h('h1', t('home.heading')),
      h('p.muted', t(isMembersOnly() ? 'home.pitch.members' : 'home.pitch')),
    ),
    form,
    lists,
  );
}
