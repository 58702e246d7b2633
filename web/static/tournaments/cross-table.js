import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { isMe } from '../ui/accounts.js';
import { openDialog } from '../ui/dialog.js';
import { entrantName, pointsText } from './labels.js';
import { scrolling } from './standings.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */
/** @typedef {{ round: number, room: string | null, opponent: string | null, score: string, tone: string | false }} Meeting */

/**
 * Each shown row's pairings, from its player's side, by player.
 * @param {LiveTournament['shown']} shown
 */
function meetingsOf({ chart }) {
  /** @type {Map<string | null, Meeting[]>} */
  const meetings = new Map(chart.rows.map(({ player }) => [player.id, []]));
  for (const { round, room, finished, player_ids, points } of chart.pairings) {
    player_ids.forEach((player, side) => {
      const own = points[side];
      const theirs = points[1 - side];
      const tone = finished && (own > theirs ? 'won' : own < theirs && 'lost');
      const score = finished ? pointsText(own) : '…';
      meetings.get(player)?.push({ round, room, opponent: player_ids[1 - side], score, tone });
    });
  }
  return meetings;
}

/**
 * A round robin has a column for each opponent, a Swiss for each round, and an arena for each game that a player has had.
 * @type {(live: LiveTournament, meetings: Meeting[][]) => { count: number, of: (meeting: Meeting, at: number) => number }}
 */
function columnsOf({ tournament, shown }, meetings) {
  if (tournament.format === 'swiss') return { count: tournament.round, of: ({ round }) => round };
  if (tournament.format === 'arena')
    return { count: Math.max(0, ...meetings.map(({ length }) => length)), of: (_, at) => at + 1 };
  return { count: shown.chart.total, of: ({ opponent }) => (opponent && shown.entrants[opponent]?.line) || 0 };
}

/** @type {(shown: LiveTournament['shown'], meeting: Meeting) => HTMLElement} */
function cell(shown, { room, opponent, score, tone }) {
  const line = opponent && shown.entrants[opponent]?.line;
  const content = [score, h('small', line ? t('chart.against', { line }) : t('bye'))];
  const title = opponent && entrantName(shown, opponent);
  return h('td', { class: tone, title }, room ? h('a', { href: href(`/r/${room}`) }, content) : content);
}

/**
 * One row in words, since a phone has no room for the opponents' names.
 * @type {(live: LiveTournament, player: string) => void}
 */
function openRow({ shown, tournament }, player) {
  const item = (/** @type {Meeting} */ { round, room, opponent, score }) => {
    const who = opponent ? h('bdi', entrantName(shown, opponent)) : t('bye');
    const when = tournament.format !== 'arena' && h('small', t('round', { round }));
    const content = [h('span.person', who, when), h('strong.tally', score)];
    return h('li', room ? h('a.item', { href: href(`/r/${room}`) }, content) : h('div.item', content));
  };
  const items = meetingsOf(shown).get(player)?.map(item) ?? [];
  openDialog(entrantName(shown, player), items.length ? h('ul.list', items) : h('p.empty', t('games.none')));
}

/** @param {LiveTournament} live */
export function crossTable(live) {
  const { shown, tournament } = live;
  const meetings = meetingsOf(shown);
  const { count, of: columnOf } = columnsOf(live, [...meetings.values()]);
  const columns = Array.from({ length: count }, (_, at) => at + 1);
  const head = h(
    'tr',
    h('th.entrant', { scope: 'col' }, t('standings.name')),
    h('th', { scope: 'col' }, t('standings.points')),
    columns.map((column) => h('th', { scope: 'col' }, column)),
  );
  const rows = shown.chart.rows.map(({ player, label, points, line }) => {
    const own = meetings.get(player.id) ?? [];
    const cells = new Map(own.map((meeting, at) => [columnOf(meeting, at), cell(shown, meeting)]));
    const blank = (/** @type {number} */ column) =>
      h('td', { class: tournament.format === 'round_robin' && column === line && 'self' });
    const name = h(
      'button',
      { type: 'button', 'data-key': player.id, onclick: () => openRow(live, player.id) },
      h('small', line),
      ' ',
      h('bdi', label),
    );
    return h(
      'tr',
      { 'data-key': player.id, class: isMe(player) && 'own' },
      h('th.entrant', { scope: 'row' }, name),
      h('td.points', pointsText(points)),
      columns.map((column) => cells.get(column) ?? blank(column)),
    );
  });
  return [
    h('small', t(`chart.${tournament.format}`), ' ', t('chart.names')),
    scrolling(t('view.table'), h('table.cross', h('thead', head), h('tbody', rows))),
  ];
}
