// The chat and the ratings beside a board. They are fetched only once there is a game, so that an invitation opens fast.
import { h } from '../lib/dom.js';
import { loadPart } from '../lib/router.js';
import { isBuiltIn } from '../ui/seats.js';

/** @param {import('../table/panel.d.ts').PanelContext} context */
export function render(context) {
  const { room } = context;
  const ratings = h('section.card.stack.tight', { hidden: true });
  const slot = h('div.slot');
  /** @type {Promise<import('../chat/chat.js').Chat> | undefined} */
  let chat;
  let shownFor = '';
  // Each is tried again when the socket rejoins.
  const failed = () => void (shownFor = '');
  const loadChat = () => loadPart(() => import('../chat/chat.js'));

  function update() {
    const { players, status } = room.state ?? room.match;
    const now = JSON.stringify([players, status]);
    if (now === shownFor) return;
    shownFor = now;
    if (players.some((player) => player?.account))
      Promise.all([loadPart(() => import('./ratings-card.js')), loadChat()])
        .then(([{ showRatings }]) => showRatings(ratings, context))
        .catch(failed);
    if (players.some((player) => !player || isBuiltIn(player))) return;
    if (chat) return void chat.then((open) => open.showCircle()).catch(failed);
    chat = loadChat().then(({ Chat }) => new Chat(context));
    chat.then((open) => slot.appendChild(open.element) && open.start()).catch(failed);
  }

  room.listen((frame) => {
    if (frame.type === 'state' || frame.type === 'players') update();
    if (frame.type === 'chat') chat?.then((open) => open.receive(frame)).catch(failed);
    if (frame.type === 'joined' || frame.type === 'chat_changed') chat?.then((open) => open.reread()).catch(failed);
  });
  update();
  return [ratings, slot];
}
