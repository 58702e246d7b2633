import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { isMe } from '../ui/accounts.js';
import { numberText, pointsText } from './labels.js';

/** @typedef {import('./live-tournament.js').Facts} Facts */
/** @typedef {import('./live-tournament.js').Row} Row */
/** @typedef {import('../lib/dom.js').Child} Child */

/**
 * A region that a keyboard can scroll sideways.
 * @type {(label: string, content: HTMLElement) => HTMLElement}
 */
export const scrolling = (label, content) =>
  h('div.scroll', { tabindex: 0, role: 'region', 'aria-label': label, 'data-key': label }, content);

/**
 * The one thing to say of an entrant, as the end of a string's key, or null. Only organisers are told who is connected.
 * @type {(tournament: Facts, row: Row) => string | null}
 */
export function entrantState({ status, format }, { kind, withdrawn, signed_in, connected }) {
  if (withdrawn) return format === 'arena' && status === 'running' ? 'paused' : 'withdrawn';
  const isUnknown = typeof connected !== 'boolean' || status === 'finished';
  if (kind === 'bot' || (kind === 'agent' && isUnknown)) return kind;
  if (status === 'finished') return null;
  if (typeof connected === 'boolean')
    return connected ? 'connected' : kind === 'pupil' && !signed_in ? 'away' : 'disconnected';
  return kind === 'pupil' && status === 'open' ? (signed_in ? 'here' : 'away') : null;
}

/** @type {Record<string, string>} */
export const STATE_TONES = { connected: 'good', here: 'good', disconnected: 'urgent', withdrawn: 'bad', paused: 'bad' };

/**
 * The place on the podium that a row shows, if any.
 * @type {(tournament: Facts, row: Row) => number | false}
 */
export const podium = ({ status }, { points, rank }) => status === 'finished' && points > 0 && rank;

/**
 * Rows of the standings, or before the start of the entrants.
 * @type {(tournament: Facts, rows: Row[], control?: (row: Row) => Child) => HTMLElement}
 */
export function standingsTable(tournament, rows, control) {
  if (!rows.length) return h('p.empty', t('standings.none'));
  const scored = tournament.status !== 'open';
  const tieBreaks = scored ? tournament.tie_breaks : [];
  const head = h(
    'tr',
    h('th.number', { scope: 'col' }, scored ? t('standings.rank') : '#'),
    h('th.entrant', { scope: 'col' }, t('standings.name')),
    scored && h('th.number', { scope: 'col' }, t('standings.points')),
    tieBreaks.map((kind) => h('th.number.minor', { scope: 'col' }, t(`tiebreak.${kind}`))),
    control && h('td.control'),
  );
  const line = (/** @type {Row} */ row) => {
    const state = entrantState(tournament, row);
    const badge = state && h('span.badge', { class: STATE_TONES[state] }, t(`entrant.${state}`));
    return h(
      'tr',
      { 'data-key': row.player.id, class: isMe(row.player) && 'own', 'data-podium': podium(tournament, row) },
      h('td.number', h('span.rank', scored ? row.rank : row.number)),
      h('th.entrant', { scope: 'row' }, h('bdi', row.label), ' ', badge),
      scored && h('td.number.points', pointsText(row.points)),
      tieBreaks.map((_, at) => h('td.number.minor', numberText(row.tie_breaks[at]))),
      control && h('td.control', { 'data-key': 'control' }, control(row)),
    );
  };
  const table = h('table.standings', { class: control && 'managed' }, h('thead', head), h('tbody', rows.map(line)));
  return scrolling(t('view.standings'), table);
}

/**
 * How it is scored, in words.
 * @param {Facts} tournament
 */
export function scoringNotes({ format, tie_breaks, games_per_pairing, show_up_s, seeding }) {
  const tieBreak = (/** @type {Wire.TieBreak} */ kind) =>
    h('li', h('strong', t(`tiebreak.${kind}`)), ' ', t(`tiebreak.${kind}.is`));
  return h(
    'details',
    h('summary', t('scoring')),
    h(
      'div.stack.tight',
      h('p', t(`scoring.${format}`)),
      tie_breaks.length > 0 && h('ol', tie_breaks.map(tieBreak)),
      games_per_pairing > 1 && h('p', t('scoring.twice')),
      seeding === 'rating' && h('p', t('scoring.seeded')),
      h('p', t('scoring.showUp', { seconds: show_up_s })),
    ),
  );
}
