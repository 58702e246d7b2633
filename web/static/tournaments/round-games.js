import { h } from '../lib/dom.js';
import { hasString, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { SEATS, versus } from '../ui/seats.js';
import { entrantName, pointsText, seatPoints } from './labels.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */
/** @typedef {import('./live-tournament.js').Pairing} Pairing */
/** @typedef {(game: Wire.TournamentGame, names: string[]) => import('../lib/dom.js').Child} Control */

/**
 * The games of one of the pairings that are shown.
 * @type {(shown: LiveTournament['shown'], pairing: Pairing) => Wire.TournamentGame[]}
 */
export const gamesOf = ({ games }, { round, board }) =>
  games.games.filter((game) => game.round === round && game.board === board);

/**
 * Who was in a pairing that had no game, why it had none, and its score.
 * @type {(shown: LiveTournament['shown'], pairing: Pairing) => HTMLElement}
 */
export function unplayedItem(shown, { player_ids, points }) {
  const names = player_ids.flatMap((player) => (player ? [entrantName(shown, player)] : []));
  const isScored = points.some(Boolean);
  const why = t(names.length === 1 ? 'bye' : isScored ? 'remark.forfeit' : 'remark.aborted');
  const score = isScored && h('strong.tally', names.map((_, side) => pointsText(points[side])).join(' – '));
  return h('div.item', h('span', names.length > 1 ? versus(names) : h('bdi', names), h('small', why)), score);
}

/** @type {(live: LiveTournament, game: Wire.TournamentGame, control?: Control) => import('../lib/dom.js').Child} */
function playedItem({ tournament: { format }, shown }, game, control) {
  const { id, board, result, decider } = game;
  const names = game.players.map((player) => entrantName(shown, player.id));
  const remark = `remark.${result?.reason}`;
  const facts = [
    format !== 'arena' && t('board', { board }),
    decider && t('remark.decider'),
    hasString(remark) && t(remark),
  ];
  const score = result
    ? h('strong.tally', SEATS.map((seat) => seatPoints(format, result, seat)).join(' – '))
    : h('span.badge.urgent', t('games.live'));
  const words = h('span', versus(names), h('small', facts.filter(Boolean).join(' · ')));
  return [h('a.item', { href: href(`/r/${id}`) }, words, score), control?.(game, names)];
}

/**
 * The shown games, and the pairings that had none.
 * @type {(live: LiveTournament, control?: Control) => HTMLElement}
 */
export function roundGames(live, control) {
  const { shown, tournament } = live;
  if (!shown.games.pairings.length) return h('p.empty', t('games.none'));
  const items = shown.games.pairings.map((pairing) => {
    // A board keeps its line from round to round, and so the reader their place. An arena has no boards.
    const key = tournament.format === 'arena' ? `${pairing.round} ${pairing.board}` : pairing.board;
    const games = gamesOf(shown, pairing);
    if (!games.length) return h('li', { 'data-key': `${key} 0` }, unplayedItem(shown, pairing));
    return games.map((game, at) => h('li.fixture', { 'data-key': `${key} ${at}` }, playedItem(live, game, control)));
  });
  return h('ul.list', items);
}
