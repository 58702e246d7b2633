import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { SEATS } from '../ui/seats.js';
import { entrantName, pointsText } from './labels.js';
import { scrolling } from './standings.js';

/**
 * The shown boards of a knockout's first round, and the way from them to the final.
 * @param {import('./live-tournament.js').LiveTournament} live
 */
export function bracket({ shown }) {
  const { pairings, total } = shown.chart;
  const { from = 0, count = total } = shown.showing.chart ?? {};
  const ties = new Map(pairings.map((pairing) => [`${pairing.round} ${pairing.board}`, pairing]));
  const depth = total && 1 + Math.ceil(Math.log2(total));
  /** @type {(round: number, board: number) => HTMLElement} */
  const drawTie = (round, board) => {
    const tie = ties.get(`${round} ${board}`);
    const sides = SEATS.map((side) => {
      const player = tie ? tie.player_ids[side] : ties.get(`${round - 1} ${2 * board - 1 + side}`)?.winner_id;
      const name = player ? h('bdi', entrantName(shown, player)) : h('span.muted', tie ? t('bye') : '…');
      const score = tie?.player_ids[1] && h('span', pointsText(tie.points[side]));
      return h(player && player === tie?.winner_id ? 'strong.contender' : 'span.contender', name, score);
    });
    return h('li', tie?.room ? h('a.tie', { href: href(`/r/${tie.room}`) }, sides) : h('div.tie', sides));
  };
  const columns = Array.from({ length: depth }, (_, at) => {
    const first = from >> at;
    const last = (Math.min(from + count, total) - 1) >> at;
    const boards = Array.from({ length: last - first + 1 }, (_, board) => drawTie(at + 1, first + board + 1));
    return h('div', h('h3', at + 1 === depth ? t('final') : t('round', { round: at + 1 })), h('ol', boards));
  });
  return scrolling(t('view.bracket'), h('div.bracket', columns));
}
