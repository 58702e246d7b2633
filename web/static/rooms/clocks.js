import { h, set } from '../lib/dom.js';
import { formatTime, language, t } from '../lib/i18n.js';
import { announce } from '../ui/notices.js';

const LOW_MS = 20_000;
/** On a low clock, a socket that is quiet for this long is pinged, so that a dead server is noticed in time. */
const LOW_QUIET_MS = 1000;
/** Spectators may be many, so they begin to ping later. */
const SPECTATORS_LOW_MS = 5000;
/** On the opponent's time, a move's animation may last this long. */
const SHORTEST_ANIMATION_MS = 350;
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
 * Time that one player gives the other: whole days, or seconds. It needs setup/strings.
 * @param {number} ms
 */
export const formatGift = (ms) =>
  ms >= DAY * 1000 ? t('gift.days', { count: ms / DAY / 1000 }) : t('clock.seconds', { count: ms / 1000 });

/**
 * When the moves that led to the latest state must have been animated, so that watching them costs no time.
 * @param {import('./room.js').Room} room
 */
export function animationDeadline({ state, seat, match, receivedAt }) {
  if (seat === null || !state?.allowance_ms || 'days_per_move' in (match.clock ?? {})) return Infinity;
  const opponents = Math.max(state.allowance_ms[1 - seat] ?? Infinity, SHORTEST_ANIMATION_MS);
  return receivedAt.state + (state.allowance_ms[seat] ?? opponents);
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
    const { state, receivedAt, connection, downSince, socket } = room;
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
    const spent = allowance === null ? 0 : Math.max(0, (downSince ?? Date.now()) - receivedAt.state - allowance);
    const left = Math.max(0, state.clocks_ms[seat] - spent);
    const text = formatClock(left);
    const low = allowance !== null && left < LOW_MS;
    if (clock.textContent !== text) clock.textContent = text;
    set(clock, { 'data-running': allowance !== null && downSince === null, 'data-low': low });
    if (low && (room.seat !== null || left < SPECTATORS_LOW_MS) && Date.now() - socket.heardAt > LOW_QUIET_MS)
      socket.probe();
    if (low && !warned && seat === room.seat) announce(t('clock.low'));
    warned ||= low;
  };
  update();
  return { elements: [presence, clock], update };
}

/**
 * What to say of the connection. Nothing while all is well.
 * @param {import('./room.js').Room} room
 */
export function linkText(room) {
  const [unsent] = room.isLive && room.downSince === null ? [] : room.unsent;
  const held = unsent && (['resign', 'abort', 'offer'].includes(unsent.type) ? unsent.type : 'answer');
  // Short lines leave the masthead's buttons in view.
  return [connectionText(room), held && t(`held.${held}`)].filter(Boolean).join('\n');
}

/** @param {import('./room.js').Room} room */
function connectionText({ connection, downSince, isTimed, isLastSeen, match, presence, receivedAt }) {
  if (isLastSeen) return t('link.lastSeen', { time: formatTime(receivedAt.state) });
  if (downSince !== null && isTimed && 'initial_s' in (match.clock ?? {})) return t('link.silent');
  if (connection === 'lost' || connection === 'restarting') return t(`link.${connection}`);
  return presence?.outage_ms ? t('link.down') : '';
}

/**
 * On a board as last seen, which shows no clocks: by when I must move.
 * @param {import('./room.js').Room} room
 */
export function deadlineText({ isLastSeen, deadline }) {
  if (!isLastSeen || deadline === null) return undefined;
  return t(deadline > Date.now() ? 'link.due' : 'link.overdue', { time: formatTime(deadline) });
}

/**
 * When a game by correspondence will be called off for want of a first move, if it may be.
 * @param {import('./room.js').Room} room
 */
export function firstMoveText({ state, receivedAt }) {
  if (state?.first_move_ms == null) return undefined;
  const due = new Date(receivedAt.state + state.first_move_ms);
  const time = due.toLocaleString(language, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
  return t('clock.first', { time });
}
