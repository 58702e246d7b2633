import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { announce } from '../ui/notices.js';

const LOW_MS = 20_000;
const MINUTE = 60;
const HOUR = 3600;
const DAY = 86_400;

/** @param {number} ms */
export function formatClock(ms) {
  const seconds = Math.floor(ms / 1000);
  const pad = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, '0');
  if (seconds >= DAY)
    return t('clock.long', { days: Math.floor(seconds / DAY), hours: Math.floor((seconds % DAY) / HOUR) });
  if (seconds >= HOUR) return `${Math.floor(seconds / HOUR)}:${pad(seconds / MINUTE)}:${pad(seconds)}`;
  return `${Math.floor(seconds / MINUTE)}:${pad(seconds)}${seconds < 10 ? `.${Math.floor(ms / 100) % 10}` : ''}`;
}

/**
 * A seat's presence and clock, for its name plate. `update` shows what the server would judge now.
 * @type {(room: import('./room.js').Room, seat: Wire.Seat) => { elements: HTMLElement[], update: () => void }}
 */
export function seatIndicators(room, seat) {
  const presence = h('span.presence', { role: 'img' });
  const clock = h('span.clock', { role: 'timer' });
  let warned = false;
  const update = () => {
    const { state, receivedAt, connection } = room;
    const here = room.presence?.connected[seat];
    const label = t(here ? 'room.here' : 'room.away');
    set(presence, {
      hidden: here === undefined || !state?.players[seat] || connection !== 'live',
      'data-here': here,
      'aria-label': label,
      title: label,
    });
    clock.hidden = !state?.clocks_ms;
    if (!state?.clocks_ms) return;
    const allowance = state.allowance_ms?.[seat] ?? null;
    const spent = allowance === null ? 0 : Math.max(0, Date.now() - receivedAt.state - allowance);
    const left = Math.max(0, state.clocks_ms[seat] - spent);
    const text = formatClock(left);
    const low = allowance !== null && left < LOW_MS;
    if (clock.textContent !== text) clock.textContent = text;
    set(clock, { 'data-running': allowance !== null, 'data-low': low });
    if (low && !warned && seat === room.seat) announce(t('clock.low'));
    warned ||= low;
  };
  update();
  return { elements: [presence, clock], update };
}
