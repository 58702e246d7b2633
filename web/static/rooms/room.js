import { ApiError, api, backoff, forgetIfUnknown, refusal } from '../lib/api.js';
import { navigate } from '../lib/router.js';
import { Socket } from '../lib/socket.js';
import { session, stored } from '../lib/storage.js';
import { showError } from '../ui/notices.js';

const FRAMES_KEPT = 200;
/** An answer that takes longer than this is taken for an outage. */
const STALL_MS = 1500;
/** In a timed game, a socket whose server can't store moves is given up after this long. */
const LEAVE_NODE_MS = 2000;

/**
 * The move that awaits its answer. It is stored, to outlive a reload. It names its position as well as its turn,
 * because a database that has lost its last moves uses their turns again.
 */
const storedMove = stored(
  'move',
  /** @type {{ room: string, seat: Wire.Seat, turn: number, move: string, position?: string } | null} */ (null),
);

/**
 * False if the server's database has lost the earlier state, as after a failover or a restore.
 * @type {(earlier: Wire.State, later: Wire.State) => boolean}
 */
export function canFollow(earlier, later) {
  if (later.turn !== earlier.turn) return later.turn > earlier.turn && later.seq > earlier.seq;
  return later.seq >= earlier.seq && JSON.stringify(later.position) === JSON.stringify(earlier.position);
}

/** One room as this browser knows it, kept up to date across lost connections. */
export class Room {
  /** @type {Wire.State | undefined} */
  state;
  /** @type {Wire.Presence | undefined} */
  presence;
  /** @type {Wire.Seat | null} */
  seat = null;
  /** When `state` and `presence` arrived, by Date.now, which keeps counting while a phone sleeps. */
  receivedAt = { state: 0, presence: 0 };
  /** @type {'opening' | 'live' | 'lost' | 'restarting'} */
  connection = 'opening';
  #pending = storedMove.get();
  /** @type {string | undefined} */
  #token;
  #joining = false;
  #retries = 0;
  /**
   * From when the server says that it can't store moves, until the state that gives the time back.
   * @type {number | null}
   */
  #outageSince = null;
  /** @type {((frame: any) => void)[]} */
  #listeners = [];
  /** @type {unknown[]} */
  #frames = [];

  /**
   * @param {Wire.Match} match
   * @param {(moved: boolean) => void} changed Told whether the state is one move on from the one before.
   * @param {AbortSignal} signal
   */
  constructor(match, changed, signal) {
    this.match = match;
    this.moves = match.moves;
    this.changed = changed;
    this.signal = signal;
    const onLost = () => {
      if (this.connection !== 'restarting') this.connection = 'lost';
      changed(false);
    };
    this.socket = new Socket(
      `/rooms/${match.id}/ws`,
      { onOpen: () => this.#sendHello(), onFrame: (frame) => this.#receive(frame), onLost },
      signal,
    );
    // Signing in or out, in any tab, changes whose socket this must be.
    session.watch(() => this.seat === null || this.#token === session.get()?.token || this.socket.reconnect(), signal);
  }

  /** My move that the server has not confirmed yet. */
  get pending() {
    const pending = this.#pending;
    const state = this.state;
    const open = pending?.room === this.match.id && pending.seat === this.seat && pending.turn === state?.turn;
    if (!open || !state.to_move.includes(pending.seat)) return null;
    return !pending.position || pending.position === JSON.stringify(state.position) ? pending : null;
  }

  get isTimed() {
    return (this.state ?? this.match).status === 'playing' && Boolean(this.match.clock);
  }

  /**
   * Since when the server seems to be down, by Date.now. A browser can't tell a dead server from a dead link, unless it
   * knows that it is offline.
   */
  get downSince() {
    if (!navigator.onLine) return null;
    const since = this.socket.unansweredSince;
    const dropped = this.connection === 'lost' || this.connection === 'restarting';
    return this.#outageSince ?? (since !== null && (dropped || Date.now() - since > STALL_MS) ? since : null);
  }

  /** Takes the free seat, now or as soon as there is a connection. */
  join() {
    this.#joining = true;
    this.#sendHello();
  }

  /** @param {string} move */
  play(move) {
    if (!this.state || this.seat === null) return;
    const position = JSON.stringify(this.state.position);
    this.#setPending({ room: this.match.id, seat: this.seat, turn: this.state.turn, move, position });
    this.#sendMove();
  }

  /**
   * Sends a command now, or reports that there is no connection. Unlike a move, it is not kept for later.
   * @param {object} command
   */
  send(command) {
    if (this.connection === 'live' && this.socket.send(command)) this.socket.probe();
    else showError(new ApiError({ code: 'offline' }));
  }

  /**
   * Calls the listener with every frame, starting with those since the last `joined` that are not states.
   * @param {(frame: any) => void} listener
   */
  listen(listener) {
    this.#frames.forEach(listener);
    this.#listeners.push(listener);
  }

  /** @param {ReturnType<typeof storedMove.get>} move */
  #setPending(move) {
    storedMove.set((this.#pending = move));
    this.#retries = 0;
    this.changed(false);
  }

  /** Another tab may have stored a move of its own meanwhile. */
  #forgetMove() {
    if (JSON.stringify(storedMove.get()) === JSON.stringify(this.#pending)) storedMove.set(null);
    this.#pending = null;
  }

  #sendMove() {
    const { turn, move } = this.pending ?? {};
    if (move && this.connection === 'live' && this.socket.send({ type: 'move', turn, move, id: 'move' }))
      this.socket.expectAnswer();
  }

  get #hasSeat() {
    const me = session.get()?.player.id;
    return (this.state ?? this.match).players.some((player) => player && player.id === me);
  }

  #sendHello() {
    const token = (this.#token = session.get()?.token);
    this.socket.send(
      token && (this.#joining || this.#hasSeat) ? { type: 'join', token, id: 'hello' } : { type: 'watch', id: 'hello' },
    );
  }

  /** @param {Wire.Frame} frame */
  #receive(frame) {
    if (frame.type === 'pong') return;
    if (frame.type === 'state') this.#onState(frame);
    else if (frame.type === 'joined') {
      this.seat = frame.seat;
      this.connection = 'opening';
      this.#frames = [];
    } else if (frame.type === 'presence') {
      this.presence = frame;
      this.receivedAt.presence = Date.now();
      if (frame.outage_ms) this.#onOutage(frame.outage_ms);
      this.changed(false);
    } else if (frame.type === 'restarting') this.connection = 'restarting';
    else if (frame.type === 'error') refusal(frame).then((error) => this.#onError(error, frame.id));
    if (!['state', 'presence', 'error'].includes(frame.type))
      this.#frames = [...this.#frames.slice(1 - FRAMES_KEPT), frame];
    for (const listener of this.#listeners) listener(frame);
  }

  /** @param {Wire.State} state */
  #onState(state) {
    const before = this.state;
    const reconnected = this.connection !== 'live';
    const moved = before?.turn === state.turn - 1 && state.ply > before.ply;
    this.state = state;
    this.receivedAt.state = Date.now();
    this.connection = 'live';
    this.#outageSince = null;
    // A move that is settled must not come back with its turn.
    const isMine = this.#pending?.room === this.match.id && this.#pending.seat === this.seat;
    if (isMine && !this.pending) this.#forgetMove();
    const wentBack = before && reconnected && !canFollow(before, state);
    if (moved && !reconnected && this.moves.length + state.last.length === state.ply)
      this.moves = [...this.moves, ...state.last];
    else if (this.moves.length !== state.ply || wentBack || (before && before.turn !== state.turn)) this.#fetchMoves();
    // Another tab of mine took the seat.
    if (this.seat === null && this.#hasSeat && before?.seq !== state.seq) this.#sendHello();
    // A new state also ends the outage that had the move refused.
    if (reconnected || this.#retries > 0) this.#sendMove();
    this.changed(moved);
  }

  /** @param {number} lastedMs */
  #onOutage(lastedMs) {
    if (this.#outageSince !== null || !this.isTimed) return;
    const since = (this.#outageSince = Date.now() - lastedMs);
    // If only this node of several has failed, the clocks run on, and another node will answer.
    const leave = () => this.#outageSince === since && this.connection === 'live' && this.socket.reconnect();
    setTimeout(() => this.signal.aborted || leave(), LEAVE_NODE_MS);
  }

  async #fetchMoves() {
    const turn = this.state?.turn;
    /** @type {Wire.Match | null} */
    const match = await api('GET', `/matches/${this.match.id}`, { signal: this.signal }).catch(() => null);
    if (!match || turn !== this.state?.turn) return;
    this.moves = match.moves.slice(0, this.state?.ply);
    this.changed(false);
  }

  /** @type {(error: ApiError, id: unknown) => Promise<void>} */
  async #onError(error, id) {
    const later = error.isTransient || error.code === 'rate_limited';
    const waitMs = error.problem.retry_after_ms ?? 0;
    if (id === 'move' && later) return void setTimeout(() => this.#sendMove(), waitMs + backoff(this.#retries++));
    if (id === 'hello' && error.isTransient) return this.socket.reconnect();
    // The database has lost the whole room, so the page shows that there is none.
    if (id === 'hello' && error.code === 'not_found') return void navigate(location.href, { replace: true });
    showError(error);
    if (id === 'move') this.#setPending(null);
    if (error.code === 'unauthorized') await forgetIfUnknown(this.#token ?? '');
    if (id !== 'hello' || this.signal.aborted) return;
    this.#joining &&= later;
    if (this.connection !== 'live' || later) this.socket.reconnect(waitMs);
  }
}
