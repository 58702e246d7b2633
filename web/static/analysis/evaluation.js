import { loadedGame, moveName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { seatMark } from '../ui/seats.js';
import { tableBuildNotice } from './table-build.js';
import { moveValue, shortValue, verdict } from './values.js';

/** How many moves are marked in a game that doesn't mark them all. */
const BEST_MARKED = 4;

/** @param {Wire.Valuation} value */
const certainty = ({ exact, outcome }) =>
  h(
    'span.badge',
    { class: exact ? 'good' : null },
    t(exact ? 'value.exact' : outcome ? 'value.proved' : 'value.estimate'),
  );

/**
 * The position's value, and each move's as a button that plays it.
 * @type {(analysis: Wire.Analysis, names: string[], play: (move: Wire.SeatMove) => void) => import('../lib/dom.js').Child}
 */
export function evaluation({ value, moves, tables_coming: build }, names, play) {
  const share = h('span');
  share.style.width = `${100 * value.score}%`;
  const isExact = value.exact;
  const star = t(isExact ? 'value.best' : 'value.seemsBest');
  const row = (/** @type {Wire.Analysis['moves'][number]} */ { seat, move, value, best }) =>
    h(
      'li',
      h(
        'button.candidate',
        { onclick: () => play({ seat, move }) },
        seatMark(seat),
        h('span.visually-hidden', names[seat]),
        h('b', moveName(move)),
        h(
          'span',
          moveValue(value),
          best && [' ', h('span.star', { role: 'img', 'aria-label': star }, isExact ? '★' : '≈★')],
        ),
        certainty(value),
      ),
    );
  return [
    h('div.row.spread', h('h2', verdict(value, names)), certainty(value)),
    h('div.balance', share),
    build && tableBuildNotice(build),
    moves.length > 0 && h('ul.list.candidates', moves.map(row)),
  ];
}

/**
 * The same values, for the board.
 * @type {(game: Wire.GameKind, analysis: Wire.Analysis) => import('../games/types.d.ts').Mark[]}
 */
export function marksOf(game, { moves }) {
  const shown = loadedGame(game).marksEveryMove ? moves : moves.filter(({ best }) => best).slice(0, BEST_MARKED);
  return shown.map(({ seat, move, value, best }) => ({
    seat,
    move,
    text: shortValue(value),
    tone: best ? 'best' : value.outcome === 'loss' ? 'loss' : 'plain',
  }));
}
