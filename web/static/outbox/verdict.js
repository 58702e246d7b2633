/** @typedef {import('./entry.d.ts').Entry} Entry */

/** @type {(entry: Entry, state: Wire.State) => boolean} */
export const isSamePosition = ({ turn, position }, state) =>
  state.turn === turn && (!position || position === JSON.stringify(state.position));

/** @type {(entry: Entry, move: string | undefined, state: Wire.State) => boolean} */
const hasJustPlayed = ({ turn, seat, ply = 0 }, move, state) =>
  state.turn === turn + 1 && state.ply > ply && state.last.some((last) => last.seat === seat && last.move === move);

/** @type {(entry: Entry, kind: Wire.OfferKind, state: Wire.State) => boolean} */
function wasAccepted({ turn, ply = 0 }, kind, state) {
  if (kind === 'draw') return state.result?.reason === 'agreement';
  return kind === 'rematch' ? Boolean(state.rematch) : state.ply - ply < state.turn - turn;
}

/**
 * Whether an entry has had its effect, must be sent, or must not be. The state must be no older than the entry.
 * @type {(entry: Entry, state: Wire.State) => 'done' | 'send' | import('./entry.d.ts').Problem}
 */
export function verdict(entry, state) {
  const { command, seat, sentAt } = entry;
  const { result } = state;
  const isSame = isSamePosition(entry, state);
  const late = { code: result ? 'not_playing' : 'stale_turn' };
  if (state.players[seat]?.id !== entry.player) return { code: 'forbidden' };
  if (command.type === 'move') {
    if (hasJustPlayed(entry, command.move, state) || (isSame && state.secret === command.move)) return 'done';
    // For a past turn, the server's answer tells whether the move was played.
    return isSame || state.turn > entry.turn ? 'send' : late;
  }
  if (!('kind' in command)) {
    const reason = command.type === 'abort' ? 'aborted' : 'resignation';
    return !result ? 'send' : result.reason === reason && result.winner !== seat ? 'done' : late;
  }
  const { type, kind } = command;
  const fits = isSame || hasJustPlayed(entry, entry.after, state);
  const offerer = state.offers?.find((offer) => offer.kind === kind)?.seat;
  if (wasAccepted(entry, kind, state)) {
    return type === 'withdraw' ? { code: 'forbidden', cause: 'offer_gone' } : 'done';
  }
  if (type === 'withdraw' || type === 'decline') {
    return fits && offerer === (type === 'withdraw' ? seat : 1 - seat) ? 'send' : 'done';
  }
  if (type === 'offer' && offerer === seat) return 'done';
  if (type === 'offer' && sentAt !== undefined) {
    // It may have arrived, and have lapsed or been declined since.
    const isOver = kind === 'rematch' ? state.seq > sentAt + 1 : !state.may[seat].includes(kind);
    if (isOver || !fits) return 'done';
  }
  return fits ? 'send' : late;
}

/**
 * Whether a command that got this error should be sent again. An offer's limits can last for days.
 * @type {(entry: Entry, error: import('../lib/api.js').ApiError) => boolean}
 */
export const mayRetry = ({ command }, error) =>
  error.isTransient || (error.code === 'rate_limited' && !('kind' in command));
