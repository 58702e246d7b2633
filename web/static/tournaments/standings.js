import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { session } from '../lib/storage.js';
import { numberText, pointsText } from './labels.js';

/**
 * A region that a keyboard can scroll sideways.
 * @type {(label: string, content: HTMLElement) => HTMLElement}
 */
export const scrolling = (label, content) =>
  h('div.scroll', { tabindex: 0, role: 'region', 'aria-label': label }, content);

/** @type {(tournament: Wire.Tournament, placing: Wire.Placing) => import('../lib/dom.js').Child} */
function badges({ status }, { kind, withdrawn, signed_in }) {
  return [
    (kind === 'bot' || kind === 'agent') && h('span.badge', t(`entrant.${kind}`)),
    withdrawn && h('span.badge.bad', t('entrant.withdrawn')),
    kind === 'pupil' &&
      status === 'open' &&
      h('span.badge', { class: signed_in && 'good' }, t(signed_in ? 'entrant.here' : 'entrant.away')),
  ];
}

/**
 * The standings, or before the start the entrants.
 * @param {Wire.Tournament} tournament
 * @param {{ brief?: boolean, control?: (placing: Wire.Placing) => import('../lib/dom.js').Child }} [options]
 */
export function standingsTable(tournament, { brief = false, control } = {}) {
  if (!tournament.standings.length) return h('p.empty', t('standings.none'));
  const me = session.get()?.player.id;
  const scored = tournament.round > 0;
  const tieBreaks = scored && !brief ? tournament.tie_breaks : [];
  const head = h(
    'tr',
    h('th.number', { scope: 'col' }, scored ? t('standings.rank') : '#'),
    h('th.entrant', { scope: 'col' }, t('standings.name')),
    scored && h('th.number', { scope: 'col' }, t('standings.points')),
    tieBreaks.map((kind) => h('th.number.minor', { scope: 'col' }, t(`tiebreak.${kind}`))),
    control && h('td.control'),
  );
  const row = (/** @type {Wire.Placing} */ placing) =>
    h(
      'tr',
      {
        class: placing.player.id === me && 'own',
        'data-podium': tournament.status === 'finished' && placing.points > 0 && placing.rank,
      },
      h('td.number', h('span.rank', scored ? placing.rank : placing.number)),
      h('th.entrant', { scope: 'row' }, h('bdi', placing.label), ' ', badges(tournament, placing)),
      scored && h('td.number.points', pointsText(placing.points)),
      tieBreaks.map((_, at) => h('td.number.minor', numberText(placing.tie_breaks[at]))),
      control && h('td.control', control(placing)),
    );
  return scrolling(
    t('view.standings'),
    h('table.standings', h('thead', head), h('tbody', tournament.standings.map(row))),
  );
}

/**
 * How it is scored, in words.
 * @param {Wire.Tournament} tournament
 */
export function scoringNotes({ format, tie_breaks, games_per_pairing, show_up_s }) {
  return h(
    'details',
    h('summary', t('scoring')),
    h(
      'div.stack.tight',
      h('p', t(`scoring.${format}`)),
      games_per_pairing > 1 && h('p', t('scoring.twice')),
      h('p', t('scoring.showUp', { seconds: show_up_s })),
      tie_breaks.length > 0 &&
        h(
          'ol',
          tie_breaks.map((kind) => h('li', h('strong', t(`tiebreak.${kind}`)), ' ', t(`tiebreak.${kind}.is`))),
        ),
    ),
  );
}
