// These need the `tournament` strings.
import { h } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { describeClock } from '../ui/describe.js';

const TICK_MS = 250;

/**
 * "2½"
 * @param {number} points
 */
export const pointsText = (points) => (points % 1 ? `${Math.floor(points) || ''}½` : String(points));

/** @param {number} value */
export const numberText = (value) => value.toLocaleString(locale);

/**
 * What to call each entrant, by id. Namesakes are numbered in order of entry.
 * @param {Wire.Tournament} tournament
 */
export function entrantNames({ standings }) {
  /** @type {Map<string, string[]>} */
  const bearers = new Map();
  for (const { player } of [...standings].sort((a, b) => a.number - b.number)) {
    bearers.set(player.name, [...(bearers.get(player.name) ?? []), player.id]);
  }
  return Object.fromEntries(
    [...bearers].flatMap(([name, ids]) => ids.map((id, at) => [id, ids.length > 1 ? `${name} (${at + 1})` : name])),
  );
}

/** @param {Wire.Outcome} result */
export function scoreText({ winner, reason }) {
  if (reason === 'aborted') return '0 – 0';
  return winner === null ? '½ – ½' : `${1 - winner} – ${winner}`;
}

/** @param {{ status: Wire.TournamentStatus }} tournament */
export const statusBadge = ({ status }) =>
  h('span.badge', { class: { open: 'good', running: 'urgent', finished: '' }[status] }, t(`tournament.${status}`));

/**
 * A link to a tournament, for a list. It needs the `games` strings too.
 * @param {Wire.TournamentSummary} tournament
 */
export function tournamentItem(tournament) {
  const { id, name, format, game, clock } = tournament;
  const facts = [t(`format.${format}`), t(`game.${game}`), describeClock(clock)].join(' · ');
  return h(
    'a.item',
    { href: href(`/t/${id}`) },
    h('span', h('strong', h('bdi', name)), h('small', facts)),
    statusBadge(tournament),
  );
}

/** @param {import('./follow.js').Following} following */
function progressText({ tournament, secondsToNextRound: seconds }) {
  const { status, round, rounds, standings } = tournament;
  if (status === 'open') return t('progress.open', { count: standings.length });
  if (status === 'finished') {
    const names = entrantNames(tournament);
    const winners = standings
      .filter(({ rank, points }) => rank === 1 && points > 0)
      .map(({ player }) => names[player.id]);
    if (!winners.length || winners.length > 3) return t('progress.over');
    return t(winners.length > 1 ? 'progress.shared' : 'progress.won', {
      names: new Intl.ListFormat(locale).format(winners),
    });
  }
  if (seconds !== null) {
    const [count, unit] =
      seconds > 7200 ? [seconds / 3600, 'hour'] : seconds > 120 ? [seconds / 60, 'minute'] : [seconds, 'second'];
    const time = Math.round(count).toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });
    return t('progress.break', { round: round + 1, time });
  }
  if (tournament.between_rounds) return t('progress.waiting', { round: round + 1 });
  return t('progress.round', { round, rounds, count: tournament.games.filter(({ result }) => !result).length });
}

/**
 * Where the tournament stands, with a countdown during a break.
 * @param {import('./follow.js').Following} following
 */
export function progressLine(following) {
  const line = h('p.progress');
  const update = () => {
    const text = progressText(following);
    if (line.textContent !== text) line.textContent = text;
  };
  const timer = setInterval(() => following.secondsToNextRound === null || update(), TICK_MS);
  following.signal.addEventListener('abort', () => clearInterval(timer));
  following.watch(update);
  return line;
}
