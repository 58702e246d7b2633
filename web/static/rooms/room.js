import { ApiError, api, forgetIfUnknown, refusal } from '../lib/api.js';
import { keepRoom, seenRoom } from '../lib/last-seen.js';
import { navigate } from '../lib/router.js';
import { Socket } from '../lib/socket.js';
import { session } from '../lib/storage.js';
import { RoomQueue } from '../outbox/room-queue.js';
import { showError } from '../ui/notices.js';
import { pauseWhileHidden } from './hidden.js';

const FRAMES_KEPT = 200;
/** An answer that takes longer than this is taken for an outage. */
const STALL_MS = 1500;
/** In a timed game, a socket whose server can't store moves is given up after this long. */
const LEAVE_NODE_MS = 2000;

/**
 * A room's match, from the server or, if that is slow to answer, as last seen.
 * @type {(id: string, signal: AbortSignal) => Promise<Wire.Match>}
 */
export function loadMatch(id, signal) {
  const fresh = api('GET', `/matches/${id}`, { signal });
  const seen = seenRoom(id)?.match;
  if (!seen) return fresh;
  return new Promise((resolve, reject) => {
    fresh.then(resolve, (error) => (error.isTransient ? resolve(seen) : reject(error)));
    setTimeout(resolve, STALL_MS, seen);
  });
}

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
  /** True while `state` is from this device's storage. It has no clocks then, since they may have changed hands. */
  isLastSeen = false;
  /**
   * While `isLastSeen`: when my time runs out, by Date.now, if my clock was running.
   * @type {number | null}
   */
  deadline = null;
  /** True while `state` is from the page's HTML, and the socket has neither answered nor failed. */
  isFromPage = false;
  /** By seat, whom a fixture awaits. @type {(string | undefined)[]} */
  reservedNames = [];
  #queue;
  /** @type {string | undefined} */
  #token;
  #joining = false;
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
    this.#queue = new RoomQueue(this, signal);
    const onLost = () => {
      if (this.connection !== 'restarting') this.connection = 'lost';
      this.isFromPage = false;
      this.#showLastSeen();
      changed(false);
    };
    setTimeout(() => signal.aborted || this.state || !seenRoom(match.id) || onLost(), STALL_MS);
    this.socket = new Socket(
      `/rooms/${match.id}/ws`,
      { onOpen: () => this.#sendHello(), onFrame: (frame) => this.#receive(frame), onLost },
      signal,
    );
    session.watch(() => this.#onSession(), signal);
    pauseWhileHidden(this, signal);
  }

  /** My move that the server has not confirmed yet. */
  get pending() {
    return this.#queue.pendingMove;
  }

  /** My other commands that the server has not confirmed yet, oldest first. */
  get unsent() {
    return this.#queue.commands.filter(({ type }) => type !== 'move');
  }

  /** Whether the socket is up to date, and is the current player's. */
  get isLive() {
    return this.connection === 'live' && this.#token === session.get()?.token;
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

  /**
   * Gives the room a state while its socket opens. A move that is made meanwhile waits in the outbox, which sends it
   * only for the position that it was made in.
   * @param {import('./from-page.js').RoomFromPage} fromPage
   */
  takeFromPage({ state, at }) {
    this.state = state;
    this.receivedAt.state = at;
    this.seat = this.#hasSeat ? /** @type {Wire.Seat} */ (this.#mySeat) : null;
    this.isFromPage = true;
  }

  /** Takes the free seat, now or as soon as there is a connection. */
  join() {
    this.#joining = true;
    this.#sendHello();
  }

  /** Leaves the room until the socket is woken, unless something waits to be sent. */
  pause() {
    if (this.#queue.commands.length) return;
    if (this.connection === 'live') this.connection = 'opening';
    this.socket.pause();
  }

  /** @param {Wire.State} state One that came by HTTP. */
  showWhilePaused(state) {
    if (!this.socket.isPaused || this.isLastSeen || state.seq <= (this.state?.seq ?? 0)) return;
    this.state = state;
    this.receivedAt.state = Date.now();
    this.changed(false);
    this.#fetchMoves();
  }

  /** @param {string} move */
  play(move) {
    if (this.state && !this.pending) this.send({ type: 'move', turn: this.state.turn, move });
  }

  /**
   * Sends a command, now or when there is a connection. One that can't wait, such as a claim, is reported instead.
   * @param {{ type: string } & Record<string, unknown>} command
   */
  send(command) {
    if (this.#queue.add(command)) return;
    if (this.isLive && this.socket.send(command)) this.socket.probe();
    else showError(new ApiError({ code: 'offline' }));
  }

  /**
   * Whether such a command waits for the server's answer.
   * @type {(type: string, kind?: Wire.OfferKind) => boolean}
   */
  isSending(type, kind) {
    return this.#queue.has(type, kind);
  }

  /**
   * Calls the listener with every frame, starting with those since the last `joined` that are not states.
   * @param {(frame: any) => void} listener
   */
  listen(listener) {
    this.#frames.forEach(listener);
    this.#listeners.push(listener);
  }

  /** The current player's seat, or -1. */
  get #mySeat() {
    const me = session.get()?.player.id;
    return (this.state ?? this.match).players.findIndex((player) => player && player.id === me);
  }

  get #hasSeat() {
    return this.#mySeat >= 0;
  }

  /** Signing in or out, in any tab, changes whose socket this must be. */
  #onSession() {
    if (this.#token === session.get()?.token || (this.seat === null && !this.#hasSeat)) return;
    this.#joining = false;
    this.seat = this.#hasSeat ? /** @type {Wire.Seat} */ (this.#mySeat) : null;
    this.socket.reconnect();
  }

  #showLastSeen() {
    const seen = !this.state && seenRoom(this.match.id);
    if (!seen) return;
    const { state, at } = seen;
    this.state = { ...state, clocks_ms: null, allowance_ms: undefined };
    const seat = (this.seat = /** @type {Wire.Seat} */ (this.#mySeat));
    const allowance = state.allowance_ms?.[seat];
    this.deadline = state.clocks_ms && allowance != null ? at + allowance + state.clocks_ms[seat] : null;
    this.receivedAt.state = at;
    this.isLastSeen = true;
  }

  #keep() {
    if (this.state && !this.isLastSeen)
      keepRoom(this.match.id, this.state, { ...this.match, moves: this.moves }, this.receivedAt.state);
  }

  #sendHello() {
    const token = (this.#token = session.get()?.token);
    this.#queue.claimAll();
    this.socket.send({ type: token && (this.#joining || this.#hasSeat) ? 'join' : 'watch', token, id: 'hello' });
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
    } else if (frame.type === 'players' && this.state) {
      Object.assign(this.state, { players: frame.players, may: frame.may });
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
    const hadSeat = this.#hasSeat;
    const reconnected = this.connection !== 'live';
    const moved = before?.turn === state.turn - 1 && state.ply > before.ply;
    this.state = state;
    this.receivedAt.state = Date.now();
    this.connection = 'live';
    this.#outageSince = null;
    this.isLastSeen = false;
    this.isFromPage = false;
    const wentBack = before && reconnected && !canFollow(before, state);
    if (moved && !reconnected && this.moves.length + state.last.length === state.ply)
      this.moves = [...this.moves, ...state.last];
    else if (this.moves.length !== state.ply || wentBack || (before && before.turn !== state.turn)) this.#fetchMoves();
    // Another tab of mine took the seat.
    if (this.seat === null && this.#hasSeat && (!hadSeat || before?.seq !== state.seq)) this.#sendHello();
    this.#queue.onState(reconnected, before?.seq === state.seq);
    this.changed(moved);
    this.#keep();
  }

  /** @param {number} lastedMs */
  #onOutage(lastedMs) {
    if (this.#outageSince !== null || !this.isTimed) return;
    const since = (this.#outageSince = Date.now() - lastedMs);
    // If only this node of several has failed, the clocks run on, and another node will answer.
    const leave = () => this.#outageSince === since && this.connection === 'live' && this.socket.giveUp();
    setTimeout(leave, LEAVE_NODE_MS);
  }

  async #fetchMoves() {
    const turn = this.state?.turn;
    /** @type {Wire.Match | null} */
    const match = await api('GET', `/matches/${this.match.id}`, { signal: this.signal }).catch(() => null);
    if (!match || turn !== this.state?.turn) return;
    this.moves = match.moves.slice(0, this.state?.ply);
    this.changed(false);
    this.#keep();
  }

  /** @type {(error: ApiError, id: unknown) => Promise<void>} */
  async #onError(error, id) {
    const later = error.mayPassLater;
    const waitMs = error.problem.retry_after_ms ?? 0;
    if (error.code !== 'unauthorized' && this.#queue.onError(error, id)) return;
    // The page may have left the room while the error's words were loading.
    if (id === 'hello' && this.signal.aborted) return;
    if (id === 'hello' && error.isTransient) return this.socket.giveUp();
    // The database has lost the whole room, so the page shows that there is none.
    if (id === 'hello' && error.code === 'not_found') return void navigate(location.href, { replace: true });
    showError(error);
    if (error.code === 'unauthorized') await forgetIfUnknown(this.#token ?? '');
    if (id !== 'hello') return;
    this.#joining &&= later;
    if (this.connection !== 'live' || later) this.socket.reconnect(waitMs);
  }
}
