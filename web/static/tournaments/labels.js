// These need tournaments/strings.
import { gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { describeClock } from '../setup/describe.js';

const TICK_MS = 250;

/**
 * "2½"
 * @param {number} points
 */
export const pointsText = (points) => (points % 1 ? `${Math.floor(points) || ''}½` : String(points));

/** @type {(count: number, unit: string) => string} */
const unitText = (count, unit) => count.toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });

/**
 * A time limit, in the largest unit that gives it exactly.
 * @param {number} seconds
 */
export function limitText(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, length]) => seconds % length === 0) ?? ['second', 1];
  return unitText(seconds / length, unit);
}

/** @param {number} value */
export const numberText = (value) => value.toLocaleString(locale);

/**
 * What to call each entrant, by id.
 * @param {Wire.Tournament} tournament
 */
export const entrantNames = ({ standings }) =>
  Object.fromEntries(standings.map(({ player, label }) => [player.id, label]));

/**
 * What a game scored for one of its seats.
 * @type {(result: Wire.Outcome, seat: number) => string}
 */
export function seatPoints({ winner, reason }, seat) {
  if (reason === 'aborted') return '0';
  return pointsText(winner === null ? 0.5 : Number(winner === seat));
}

/** @param {Wire.Outcome} result */
export const scoreText = (result) => `${seatPoints(result, 0)} – ${seatPoints(result, 1)}`;

/** @param {{ status: Wire.TournamentStatus }} tournament */
export const statusBadge = ({ status }) =>
  h('span.badge', { class: { open: 'good', running: 'urgent', finished: '' }[status] }, t(`tournament.${status}`));

/**
 * A link to a tournament, for a list. It needs setup/strings too.
 * @param {Wire.TournamentSummary} tournament
 */
export function tournamentItem(tournament) {
  const { id, name, format, game, clock } = tournament;
  const facts = [t(`format.${format}`), gameName(game), describeClock(clock)].join(' · ');
  return h(
    'a.item',
    { href: href(`/t/${id}`) },
    h('span', h('strong', h('bdi', name)), h('small', facts)),
    statusBadge(tournament),
  );
}

/** @param {import('./live-tournament.js').LiveTournament} live */
function progressText({ tournament, playerCount, secondsToNextRound: seconds }) {
  const { status, round, rounds, standings } = tournament;
  if (status === 'open') return t('progress.open', { count: playerCount });
  if (status === 'finished') {
    const winners = standings.filter(({ rank, points }) => rank === 1 && points > 0).map(({ label }) => label);
    if (!winners.length || winners.length > 3) return t('progress.over');
    return t(winners.length > 1 ? 'progress.shared' : 'progress.won', {
      names: new Intl.ListFormat(locale).format(winners),
    });
  }
  if (seconds !== null) {
    const [count, unit] =
      seconds > 7200 ? [seconds / 3600, 'hour'] : seconds > 120 ? [seconds / 60, 'minute'] : [seconds, 'second'];
    return t('progress.break', { round: round + 1, time: unitText(Math.round(count), unit) });
  }
  if (tournament.between_rounds) return t('progress.waiting', { round: round + 1 });
  return t('progress.round', { round, rounds, count: tournament.games.filter(({ result }) => !result).length });
}

/**
 * Where the tournament stands, with a countdown during a break.
 * @param {import('./live-tournament.js').LiveTournament} live
 */
export function progressLine(live) {
  const line = h('p.progress');
  const update = () => {
    const text = progressText(live);
    if (line.textContent !== text) line.textContent = text;
  };
  const timer = setInterval(() => live.secondsToNextRound === null || update(), TICK_MS);
  live.signal.addEventListener('abort', () => clearInterval(timer));
  live.watch(update);
  return line;
}
