// Beside a tournament's game: where the tournament stands, and what comes next for the reader.
import { RESULT_SHOWN_MS, hasNextGame, setShownGame, wasSentTo } from '../inbox/next-board.js';
import { nullIfNotFound } from '../lib/api.js';
import { h, isTyping } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { patch } from '../ui/patch.js';
import { waitingText } from './entry.js';
import { limitText } from './labels.js';
import { LiveTournament } from './live-tournament.js';
import { progressLine } from './progress.js';

export const strings = ['inbox/strings', 'tournaments/strings'];
export const styles = ['tournaments/tournaments.css'];

/** @typedef {import('../table/panel.d.ts').PanelContext} PanelContext */

/** @param {PanelContext} context */
export async function render(context) {
  const { room, signal, explain } = context;
  const { tournament } = room.match;
  if (!tournament) return null;
  const page = href(`/t/${tournament}`);
  // A game outlives its tournament.
  const live = await LiveTournament.start(tournament, signal).catch(nullIfNotFound);
  if (!live) return null;
  leaveAfterGame(context, page);
  const title = h('bdi');
  const message = h('p', { role: 'status' });
  live.watch(() => {
    const { myGame, mine } = live;
    setShownGame(myGame, signal);
    patch(title, live.tournament.name);
    if (myGame?.id === room.match.id) patch(message, myGame.decider && t('panel.decider'));
    else if (myGame) patch(message, h('a', { href: href(`/r/${myGame.id}`) }, t('panel.next')));
    else patch(message, mine && waitingText(live, mine));
  });
  explain(() => (awaitsAbsentee(room) ? t('panel.absent', { time: limitText(live.tournament.show_up_s) }) : undefined));
  return h('section.card.stack.tight', h('h2', h('a', { href: page }, title)), progressLine(live), message);
}

/**
 * Takes a player to the standings once their game is over. Someone who has come to look at an old game stays.
 * @type {(context: PanelContext, page: string) => void}
 */
function leaveAfterGame({ room, signal }, page) {
  const cameToPlay = wasSentTo(room.match.id) || !room.match.result;
  const leave = () => signal.aborted || hasNextGame() || isTyping() || navigate(page);
  let timer = 0;
  room.listen(() => {
    if (cameToPlay && room.seat !== null && room.state?.result) timer ||= setTimeout(leave, RESULT_SHOWN_MS);
  });
}

/**
 * Whether the reader waits for an opponent who is not connected and has yet to move.
 * @param {PanelContext['room']} room
 */
function awaitsAbsentee({ seat, state, presence, moves }) {
  if (seat === null || !state?.to_move.length || state.to_move.includes(seat)) return false;
  return presence?.connected[1 - seat] === false && moves.every((made) => made.seat === seat);
}
