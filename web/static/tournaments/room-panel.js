// Beside a tournament's game: where the tournament stands, and the way to the next board.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate } from '../lib/router.js';

/** Time to see how the last game ended. */
const LEAVE_AFTER_MS = 4000;

/** @param {import('../table/panel.d.ts').PanelContext} context */
export async function render({ room, signal, explain }) {
  const { id, tournament } = room.match;
  if (!tournament) return null;
  const [{ LiveTournament }, { goToBoard, lastOpenedGame, waitingText }, { limitText, progressLine }] =
    await Promise.all([
      import('./live-tournament.js'),
      import('./entry.js'),
      import('./labels.js'),
      loadPart(async () => ({ strings: ['tournaments/strings'], styles: ['tournaments/tournaments.css'] })),
    ]);
  const live = await LiveTournament.start(tournament, signal);
  const page = href(`/t/${tournament}`);
  const message = h('p', { role: 'status' });
  // Someone who has come to look at an old game is not taken away from it.
  const isPlaying = live.myGame?.id === id;
  if (isPlaying) lastOpenedGame.set(id);
  const leave = () => (live.myGame ? goToBoard(live) : signal.aborted || navigate(page));
  let timer = 0;
  live.watch(() => {
    const { myGame, mine } = live;
    if (myGame?.id === id) fill(message, myGame.decider && t('panel.decider'));
    else fill(message, myGame ? t('panel.next') : mine && waitingText(live.tournament, mine));
    if (isPlaying && myGame?.id !== id) timer ||= setTimeout(leave, LEAVE_AFTER_MS);
  });
  explain(() => (awaitsAbsentee(room) ? t('panel.absent', { time: limitText(live.tournament.show_up_s) }) : undefined));
  const title = h('h2', h('a', { href: page }, h('bdi', live.tournament.name)));
  return h('section.card.stack.tight', title, progressLine(live), message);
}

/**
 * Whether the reader waits for an opponent who is not connected and has yet to move.
 * @param {import('../table/panel.d.ts').PanelContext['room']} room
 */
function awaitsAbsentee({ seat, state, presence, moves }) {
  if (seat === null || !state?.to_move.length || state.to_move.includes(seat)) return false;
  return presence?.connected[1 - seat] === false && moves.every((made) => made.seat === seat);
}
