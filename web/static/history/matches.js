// Finished matches. These need history/strings and history.css.
import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { pagedList } from '../ui/paged.js';
import { isBuiltIn, seatNames, versus } from '../ui/seats.js';

/**
 * Whether agents' free play could crowd a list: everyone's, or a built-in bot's. An agent's own list is its free play.
 * @param {string} player An id, or nothing for everyone
 */
export const mixesInFreePlay = (player) => !player || isBuiltIn({ id: player });

/**
 * A match as a link to its replay, with its result as it was for `player`.
 * @type {(match: Wire.MatchSummary, player: unknown, ...more: string[]) => HTMLElement}
 */
export function matchItem(match, player, ...more) {
  const names = seatNames(match);
  const { winner, reason } = match.result;
  const seat = match.players.findIndex((each) => each && each.id === player);
  const outcome = reason === 'aborted' ? 'aborted' : winner === null ? 'draw' : winner === seat ? 'win' : 'loss';
  const badge =
    winner !== null && seat < 0
      ? h('span.badge', t('history.won', { name: t(`seat.${winner}`) }))
      : h(
          'span.badge',
          { class: outcome === 'win' ? 'good' : outcome === 'loss' ? 'bad' : null },
          t(`history.${outcome}`),
        );
  const facts = [
    gameName(match.game),
    ...(match.rated ? [t('history.rated')] : []),
    ...(match.free_play ? [t('history.freePlay')] : []),
    ...(match.fair_start ? [t('history.fair')] : []),
    t('history.moves', { count: match.ply }),
    ...(match.imported?.date ? [match.imported.date] : []),
    match.imported ? t('history.imported') : formatTime(match.finished_at),
    ...more,
  ];
  return h('a.item', { href: href(`/m/${match.id}`) }, h('span', versus(names), h('small', facts.join(' · '))), badge);
}

/**
 * The matches that a filter picks, a page at a time. `decorate` may add to an item.
 * @type {(filter: import('../lib/paths.js').Query, signal: AbortSignal, decorate?: (match: Wire.MatchSummary, item: HTMLElement) => HTMLElement) => Promise<HTMLElement>}
 */
export const matchList = (filter, signal, decorate = (_, item) => item) =>
  pagedList(async (cursor) => {
    /** @type {Wire.MatchPage} */
    const { matches, next } = await api('GET', '/matches', { query: { ...filter, cursor }, signal });
    return { items: matches.map((match) => decorate(match, matchItem(match, filter.player))), next };
  }, t('history.none'));

/**
 * Wins, draws and losses in each game.
 * @param {Pick<Wire.Totals, 'games'>} totals
 */
export function totalsCards({ games }) {
  const card = (/** @type {Wire.GameTotals} */ { game, wins, draws, losses }) => {
    const counts = Object.entries({ win: wins, draw: draws, loss: losses });
    const bars = counts.map(([outcome, count]) => {
      const bar = h('span', { class: outcome });
      bar.style.flexGrow = String(count);
      return bar;
    });
    const figures = counts.map(([outcome, count]) => h('div', h('dt', t(`history.${outcome}`)), h('dd', count)));
    return h('section.card.total', h('h2', gameName(game)), h('dl', figures), h('div.bars', bars));
  };
  return h('div.totals', games.map(card));
}
