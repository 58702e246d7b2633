// The cross table and the knockout bracket.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { entrantNames, pointsText } from './labels.js';
import { scrolling } from './standings.js';

/**
 * Finds the page of a pairing's latest game, if it has had one.
 * @param {Wire.Tournament} tournament
 */
function gameLinks({ games }) {
  const links = new Map(games.map(({ round, board, id }) => [`${round} ${board}`, href(`/r/${id}`)]));
  return (/** @type {Wire.TournamentPairing} */ { round, board }) => links.get(`${round} ${board}`);
}

/**
 * A round robin has a column for each opponent, and a Swiss one for each round.
 * @param {Wire.Tournament} tournament
 */
export function crossTable(tournament) {
  const { standings, pairings } = tournament;
  const names = entrantNames(tournament);
  const linkOf = gameLinks(tournament);
  const byRound = tournament.format === 'swiss';
  const lines = new Map(standings.map(({ player }, at) => [player.id, at + 1]));
  /** @type {Map<string, HTMLElement>} */
  const cells = new Map();
  for (const pairing of pairings) {
    pairing.player_ids.forEach((player, side) => {
      const opponent = pairing.player_ids[1 - side];
      const line = opponent ? lines.get(opponent) : undefined;
      const own = pairing.points[side];
      const theirs = pairing.points[1 - side];
      const content = [
        pairing.finished ? pointsText(own) : '…',
        byRound && h('small', line ? t('chart.against', { line }) : t('bye')),
      ];
      const link = linkOf(pairing);
      const tone = pairing.finished && (own > theirs ? 'won' : own < theirs && 'lost');
      const cell = h(
        'td',
        { class: tone, title: opponent && names[opponent] },
        link ? h('a', { href: link }, content) : content,
      );
      cells.set(`${player} ${byRound ? pairing.round : line}`, cell);
    });
  }
  const columns = Array.from({ length: byRound ? tournament.round : standings.length }, (_, at) => at + 1);
  const head = h(
    'tr',
    h('th', { scope: 'col' }, '#'),
    h('th.entrant', { scope: 'col' }, t('standings.name')),
    columns.map((column) => h('th', { scope: 'col' }, byRound ? t('round', { round: column }) : column)),
    h('th', { scope: 'col' }, t('standings.points')),
  );
  const rows = standings.map(({ player, points }, at) =>
    h(
      'tr',
      h('td', at + 1),
      h('th.entrant', { scope: 'row' }, h('bdi', names[player.id])),
      columns.map(
        (column) => cells.get(`${player.id} ${column}`) ?? h('td', { class: !byRound && column === at + 1 && 'self' }),
      ),
      h('td.points', pointsText(points)),
    ),
  );
  return scrolling(t('view.table'), h('table.cross', h('thead', head), h('tbody', rows)));
}

/** @param {Wire.Tournament} tournament */
export function bracket(tournament) {
  const names = entrantNames(tournament);
  const linkOf = gameLinks(tournament);
  const ties = new Map(tournament.pairings.map((pairing) => [`${pairing.round} ${pairing.board}`, pairing]));
  const depth = 1 + Math.ceil(Math.log2(tournament.pairings.filter(({ round }) => round === 1).length));
  /** @type {(round: number, board: number) => HTMLElement} */
  const drawTie = (round, board) => {
    const tie = ties.get(`${round} ${board}`);
    const sides = [0, 1].map((side) => {
      const player = tie ? tie.player_ids[side] : ties.get(`${round - 1} ${2 * board - 1 + side}`)?.winner_id;
      const name = player ? h('bdi', names[player]) : h('span.muted', tie ? t('bye') : '…');
      const score = tie?.player_ids[1] && h('span', pointsText(tie.points[side]));
      return player && player === tie?.winner_id
        ? h('strong.contender', name, score)
        : h('span.contender', name, score);
    });
    const link = tie && linkOf(tie);
    return h('li', link ? h('a.tie', { href: link }, sides) : h('div.tie', sides));
  };
  const columns = Array.from({ length: depth }, (_, at) => {
    const boards = Array.from({ length: 2 ** (depth - at - 1) }, (_, board) => drawTie(at + 1, board + 1));
    return h('div', h('h3', at + 1 === depth ? t('final') : t('round', { round: at + 1 })), h('ol', boards));
  });
  return scrolling(t('view.bracket'), h('div.bracket', columns));
}
