// These need tournaments/strings.
import { gameName, loadedGame } from '../games/index.js';
import { h } from '../lib/dom.js';
import { formatTime, locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { describeClock } from '../setup/describe.js';

/**
 * "2½"
 * @param {number} points
 */
export const pointsText = (points) => (points % 1 ? `${Math.floor(points) || ''}½` : String(points));

/** @type {(count: number, unit: string) => string} */
export const unitText = (count, unit) => count.toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });

/**
 * A time limit, in the largest unit that gives it exactly.
 * @param {number} seconds
 */
export function limitText(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, length] = units.find(([, length]) => seconds % length === 0) ?? ['second', 1];
  return unitText(seconds / length, unit);
}

/** @param {Wire.BoardSize} size */
export const sizeText = ({ pits, seeds }) => `${pits}×${seeds}`;

/** @param {number} value */
export const numberText = (value) => value.toLocaleString(locale);

/**
 * What a game scored for one of its seats.
 * @type {(format: Wire.Format, result: Wire.Outcome, seat: number) => string}
 */
export function seatPoints(format, { winner, reason }, seat) {
  if (reason === 'aborted') return '×';
  const win = format === 'arena' ? 2 : 1;
  return pointsText(winner === null ? win / 2 : winner === seat ? win : 0);
}

/**
 * What to call a player whom the shown part of a tournament names.
 * @type {(shown: import('./live-tournament.js').Shown, player: string) => string}
 */
export const entrantName = ({ entrants }, player) => entrants[player]?.label ?? '…';

/**
 * Whether its players are pupils, who come in by their cards and never by typing a name.
 * @param {import('./live-tournament.js').LiveTournament} live
 */
export const isForPupils = ({ counts, tournament }) => counts.pupils > 0 || tournament.classes.length > 0;

/** @param {Pick<Wire.NewTournament, 'game' | 'rules'>} settings Its game must have been loaded. */
export function agentsCanPlay({ game, rules }) {
  const required = loadedGame(game).agents?.required;
  return required && Object.entries(required).every(([name, value]) => rules?.[name] === value);
}

/** @param {{ status: Wire.TournamentStatus }} tournament */
export const statusBadge = ({ status }) =>
  h('span.badge', { class: { open: 'good', running: 'urgent', finished: '' }[status] }, t(`tournament.${status}`));

/**
 * A link to a tournament, for a list. It needs setup/strings too.
 * @param {Wire.TournamentSummary} tournament
 */
export function tournamentItem(tournament) {
  const { id, name, format, game, clock, status, starts_at, series } = tournament;
  const start = status === 'open' && starts_at && formatTime(starts_at);
  const size = series && sizeText(series.size);
  const facts = [t(`format.${format}`), gameName(game), size, describeClock(clock), start].filter(Boolean).join(' · ');
  return h(
    'a.item',
    { href: href(`/t/${id}`) },
    h('span', h('strong', h('bdi', name)), h('small', facts)),
    statusBadge(tournament),
  );
}
