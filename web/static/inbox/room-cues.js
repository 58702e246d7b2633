// On a room's first screen: the way to its unread chat, and to the next game that waits for a move.
import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { isLive, isMyTurn, noteTurn, waiting, watch } from './model.js';

function goToChat() {
  const log = /** @type {HTMLElement | null} */ (document.querySelector('.chat-log'));
  log?.focus({ preventScroll: true });
  log?.scrollIntoView({ block: 'center' });
}

/** @param {import('../table/panel.d.ts').PanelContext} context */
export function render({ room, signal }) {
  const { id } = room.match;
  const toChat = h('button', { type: 'button', onclick: goToChat });
  const toNext = h('a.button.primary', t('inbox.next'));
  const update = () => {
    const { seat, state } = room;
    if (state) noteTurn(id, state);
    const { turns, chats } = waiting();
    const isDone = seat !== null && state && !isMyTurn({ id, seat, to_move: state.to_move });
    const mayLeave = isDone && (state.result || !isLive(room.match));
    const next = turns.find((game) => mayLeave || isLive(game))?.id;
    const count = chats.find((chat) => chat.id === id)?.unread;
    toChat.hidden = !count;
    if (count) toChat.textContent = t('inbox.unread', { count });
    set(toNext, { hidden: !next, href: next && href(`/r/${next}`) });
  };
  watch(update, signal);
  room.listen(update);
  return [toChat, toNext];
}
