// Beside a tournament's game: where the tournament stands, and the way to the next board.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate } from '../lib/router.js';

/** Time to see how the last game ended. */
const LINGER_MS = 4000;

/** @param {import('../rooms/page.js').RoomContext} context */
export async function render({ room, signal, explain }) {
  const { id, tournament } = room.match;
  if (!tournament) return null;
  const [{ Following }, { goToBoard, takenTo, waitingText }, { limitText, progressLine }] = await Promise.all([
    import('./live-tournament.js'),
    import('./entry.js'),
    import('./labels.js'),
    loadPart(async () => ({ strings: ['tournaments/strings'], styles: ['tournaments/tournaments.css'] })),
  ]);
  const following = await Following.start(tournament, signal);
  const [page, news] = [href(`/t/${tournament}`), h('p', { role: 'status' })];
  // Someone who has come to look at an old game is left in peace.
  const isPlaying = following.myGame?.id === id;
  if (isPlaying) takenTo.set(id);
  const leave = () => (following.myGame ? goToBoard(following) : signal.aborted || navigate(page));
  let timer = 0;
  following.watch(() => {
    const { myGame, mine } = following;
    if (myGame?.id === id) fill(news, myGame.decider && t('panel.decider'));
    else fill(news, myGame ? t('panel.next') : mine && waitingText(following.tournament, mine));
    if (isPlaying && myGame?.id !== id) timer ||= setTimeout(leave, LINGER_MS);
  });
  explain(() =>
    awaitsAbsentee(room) ? t('panel.absent', { time: limitText(following.tournament.show_up_s) }) : undefined,
  );
  const title = h('h2', h('a', { href: page }, h('bdi', following.tournament.name)));
  return h('section.card.stack.tight', title, progressLine(following), news);
}

/**
 * Whether the reader waits for an opponent who is not connected and has yet to move.
 * @param {import('../rooms/room.js').Room} room
 */
function awaitsAbsentee({ seat, state, presence, moves }) {
  if (seat === null || !state?.to_move.length || state.to_move.includes(seat)) return false;
  return presence?.connected[1 - seat] === false && moves.every((made) => made.seat === seat);
}
