import { locale, t } from '../lib/i18n.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** A game with no running clock also ends, if nobody moves for weeks. That is said only once it is near. */
const NEAR = 7 * DAY;

/** How long the reader has for their move, in words, or '' if there is no hurry. It needs inbox/strings. @param {import('./model.js').Room} room */
export function timeLeft({ clock, due, time_left_ms }) {
  const left = Math.max(0, due - Date.now());
  if (time_left_ms === null || (left > NEAR && !(clock && 'days_per_move' in clock))) return '';
  /** @type {[string, number]} */
  const [unit, length] =
    left >= 2 * DAY
      ? ['day', DAY]
      : left >= 2 * HOUR
        ? ['hour', HOUR]
        : left >= 2 * MINUTE
          ? ['minute', MINUTE]
          : ['second', 1000];
  // Rounded down, but for the moments that have passed since the turn began.
  const count = Math.floor(left / length + 0.02);
  const time = new Intl.NumberFormat(locale, { style: 'unit', unit, unitDisplay: 'long' }).format(count);
  return t('inbox.left', { time });
}
