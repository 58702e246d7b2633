import { ApiError, api, backoff, forgetIfUnknown } from '../lib/api.js';
import { Socket } from '../lib/socket.js';
import { session, stored } from '../lib/storage.js';
import { report } from '../ui/notices.js';

const FRAMES_KEPT = 200;

/** The move that awaits its answer. It is stored, to outlive a reload. */
const unanswered = stored(
  'move',
  /** @type {{ room: string, seat: Wire.Seat, turn: number, move: string } | null} */ (null),
);

/** One room as this browser knows it, kept true across lost connections. */
export class Room {
  /** @type {Wire.State | undefined} */
  state;
  /** @type {Wire.Presence | undefined} */
  presence;
  /** @type {Wire.Seat | null} */
  seat = null;
  /** When `state` and `presence` arrived, by Date.now, which keeps counting while a phone sleeps. */
  heardAt = { state: 0, presence: 0 };
  /** @type {'opening' | 'live' | 'lost' | 'restarting'} */
  link = 'opening';
  #pending = unanswered.get();
  /** @type {string | undefined} */
  #token;
  #joining = false;
  #retries = 0;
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
    const lost = () => {
      if (this.link !== 'restarting') this.link = 'lost';
      changed(false);
    };
    this.socket = new Socket(
      `/rooms/${match.id}/ws`,
      { opened: () => this.#greet(), heard: (frame) => this.#hear(frame), lost },
      signal,
    );
    // Signing in or out, in any tab, changes whose socket this must be.
    session.watch(() => this.seat === null || this.#token === session.get()?.token || this.socket.reconnect(), signal);
  }

  /** My move that the server has not confirmed yet. */
  get pending() {
    const [pending, state] = [this.#pending, this.state];
    const open = pending?.room === this.match.id && pending.seat === this.seat && pending.turn === state?.turn;
    return open && state.to_move.includes(pending.seat) ? pending : null;
  }

  /** Takes the free seat, now or as soon as there is a connection. */
  join() {
    this.#joining = true;
    this.#greet();
  }

  /** @param {string} move */
  play(move) {
    if (!this.state || this.seat === null) return;
    this.#hold({ room: this.match.id, seat: this.seat, turn: this.state.turn, move });
    this.#sendMove();
  }

  /**
   * Sends a command that is not worth holding on to, or says that it can't.
   * @param {object} command
   */
  send(command) {
    if (this.link === 'live' && this.socket.send(command)) this.socket.probe();
    else report(new ApiError({ code: 'offline' }));
  }

  /**
   * Hears every frame, starting with those since the last `joined` that are not states.
   * @param {(frame: any) => void} listener
   */
  listen(listener) {
    this.#frames.forEach(listener);
    this.#listeners.push(listener);
  }

  /** @param {ReturnType<typeof unanswered.get>} move */
  #hold(move) {
    unanswered.set((this.#pending = move));
    this.#retries = 0;
    this.changed(false);
  }

  #sendMove() {
    const { turn, move } = this.pending ?? {};
    if (move && this.link === 'live' && this.socket.send({ type: 'move', turn, move, id: 'move' }))
      this.socket.expectAnswer();
  }

  get #hasSeat() {
    const me = session.get()?.player.id;
    return (this.state ?? this.match).players.some((player) => player && player.id === me);
  }

  #greet() {
    const token = (this.#token = session.get()?.token);
    this.socket.send(
      token && (this.#joining || this.#hasSeat) ? { type: 'join', token, id: 'hello' } : { type: 'watch', id: 'hello' },
    );
  }

  /** @param {Wire.Frame} frame */
  #hear(frame) {
    if (frame.type === 'pong') return;
    if (frame.type === 'state') this.#advance(frame);
    else if (frame.type === 'joined') {
      [this.seat, this.link, this.#frames] = [frame.seat, 'opening', []];
    } else if (frame.type === 'presence') {
      [this.presence, this.heardAt.presence] = [frame, Date.now()];
      this.changed(false);
    } else if (frame.type === 'restarting') this.link = 'restarting';
    else if (frame.type === 'error') this.#refused(new ApiError(frame), frame.id);
    if (!['state', 'presence', 'error'].includes(frame.type))
      this.#frames = [...this.#frames.slice(1 - FRAMES_KEPT), frame];
    for (const listener of this.#listeners) listener(frame);
  }

  /** @param {Wire.State} state */
  #advance(state) {
    const [before, returned] = [this.state, this.link !== 'live'];
    const moved = before?.turn === state.turn - 1 && state.ply > before.ply;
    [this.state, this.heardAt.state, this.link] = [state, Date.now(), 'live'];
    if (moved && this.moves.length + state.last.length === state.ply) this.moves = [...this.moves, ...state.last];
    else if (this.moves.length !== state.ply || (before && before.turn !== state.turn)) this.#fetchMoves();
    // Another tab of mine took the seat.
    if (this.seat === null && this.#hasSeat && before?.seq !== state.seq) this.#greet();
    if (returned) this.#sendMove();
    this.changed(moved);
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
  async #refused(error, id) {
    const later = error.passing || error.code === 'rate_limited';
    const waitMs = error.problem.retry_after_ms ?? 0;
    if (id === 'move' && later) return void setTimeout(() => this.#sendMove(), waitMs + backoff(this.#retries++));
    if (id === 'hello' && error.passing) return this.socket.reconnect();
    report(error);
    if (id === 'move') this.#hold(null);
    if (error.code === 'unauthorized') await forgetIfUnknown(this.#token ?? '');
    if (id !== 'hello' || this.signal.aborted) return;
    this.#joining &&= later;
    if (this.link !== 'live' || later) this.socket.reconnect(waitMs);
  }
}
