import { ApiError, backoff } from '../lib/api.js';
import { session } from '../lib/storage.js';
import { showError } from '../ui/notices.js';
import { add, claimed, dismiss, update, waiting, watch } from './outbox.js';
import { isSamePosition, mayRetry, verdict } from './verdict.js';

/** @typedef {import('./entry.d.ts').Entry} Entry */

const CAN_WAIT = ['move', 'resign', 'abort', 'offer', 'accept', 'decline', 'withdraw'];

/** An open room's part of the outbox, which its socket sends one entry at a time. */
export class RoomQueue {
  /** @type {Entry[]} */
  #entries = [];
  /** The entries that this socket answers for. Another tab's may be newer than this socket's state. */
  #claimed = new Set();
  /** The entry and the turn of the command that awaits its answer. */
  #inFlight = '';
  /** The entry that was sent as it was made. Its player is looking, so a refusal need not be kept. */
  #immediate = '';
  #retries = 0;
  #isBusy = false;

  /**
   * @param {import('./entry.d.ts').OpenRoom} room
   * @param {AbortSignal} signal
   */
  constructor(room, signal) {
    this.room = room;
    this.signal = signal;
    this.claimAll();
    watch(() => this.#isBusy || this.#refresh(), signal);
    signal.addEventListener('abort', () => this.#claimed.forEach((id) => claimed.delete(id)));
  }

  get commands() {
    return this.#entries.map(({ command }) => command);
  }

  get pendingMove() {
    const { state } = this.room;
    for (const entry of this.#entries) {
      const { command, seat } = entry;
      if (command.type === 'move' && state?.to_move.includes(seat) && isSamePosition(entry, state))
        return { seat, turn: command.turn, move: command.move };
    }
    return null;
  }

  /** @type {(type: string, kind?: unknown) => boolean} */
  has(type, kind) {
    return this.commands.some((each) => each.type === type && (!kind || ('kind' in each && each.kind === kind)));
  }

  /** Call it before asking for a state, which is then no older than any of these entries. */
  claimAll() {
    this.#read();
    for (const { id } of this.#entries) this.#claim(id);
  }

  /**
   * False for a command that can't wait.
   * @param {any} command
   */
  add(command) {
    const { state, seat, match, isLive } = this.room;
    const player = session.get()?.player.id;
    if (!state || seat === null || !player || !CAN_WAIT.includes(command.type)) return false;
    if (command.type !== 'move' && this.has(command.type, command.kind)) return true;
    const { turn, ply, players, position } = state;
    const names = { game: match.game, opponent: players[1 - seat]?.name };
    const place = { turn, ply, position: JSON.stringify(position), after: this.pendingMove?.move };
    this.#isBusy = true;
    try {
      const id = add({ player, room: match.id, seat, command, ...names, ...place });
      this.#claim(id);
      this.#immediate = isLive ? id : '';
    } catch (error) {
      showError(error);
    }
    this.#refresh();
    return true;
  }

  /** @type {(isFirst: boolean, isRepeat: boolean) => void} */
  onState(isFirst, isRepeat) {
    if (isFirst) this.#inFlight = this.#immediate = '';
    const [head] = this.#entries;
    // The server answers a move that it has played before with the same state again.
    const wasPlayed = isRepeat && head?.command.type === 'move' && !this.pendingMove && this.#isInFlight(head);
    this.#advance(wasPlayed ? head : undefined);
  }

  /**
   * False if the error is about no entry.
   * @type {(error: ApiError, id: unknown) => boolean}
   */
  onError(error, id) {
    const entry = this.#entries.find((each) => each.id === id);
    if (entry && mayRetry(entry, error)) {
      this.#inFlight = '';
      setTimeout(() => this.#refresh(), (error.problem.retry_after_ms ?? 0) + backoff(this.#retries++));
    } else if (entry) this.#refuse(entry, error.problem);
    return this.#claimed.has(id);
  }

  /** @param {string} id */
  #claim(id) {
    this.#claimed.add(id);
    claimed.add(id);
  }

  #read() {
    this.#entries = waiting().filter(({ room }) => room === this.room.match.id);
  }

  #refresh() {
    if (this.signal.aborted) return;
    const ids = () => String(this.#entries.map(({ id }) => id));
    const before = ids();
    this.#advance();
    if (ids() !== before) this.room.changed(false);
  }

  /**
   * Drops what the state has settled, and sends the first entry that is left.
   * @param {Entry} [played]
   */
  #advance(played) {
    const { state, seat, isLive } = this.room;
    this.#isBusy = true;
    if (played) dismiss(played);
    this.#read();
    for (const entry of this.#entries) {
      if (!state || seat === null || !isLive || !this.#claimed.has(entry.id)) break;
      const outcome = verdict(entry, state);
      if (outcome === 'send') {
        this.#send(entry, state);
        break;
      }
      this.#retries = 0;
      if (outcome === 'done') dismiss(entry);
      else this.#refuse(entry, outcome);
    }
    this.#read();
    this.#isBusy = false;
  }

  /** @param {Entry} entry */
  #isInFlight({ id }) {
    return this.#inFlight === `${id} ${this.room.state?.turn}`;
  }

  /** @type {(entry: Entry, state: Wire.State) => void} */
  #send(entry, { turn, seq }) {
    const { socket } = this.room;
    if (this.#isInFlight(entry) || !socket.send({ ...entry.command, id: entry.id })) return;
    this.#inFlight = `${entry.id} ${turn}`;
    socket.expectAnswer();
    update(entry, { sentAt: entry.sentAt ?? seq });
  }

  /** @type {(entry: Entry, problem: ApiError['problem']) => void} */
  #refuse(entry, problem) {
    if (entry.id !== this.#immediate) return update(entry, { problem });
    dismiss(entry);
    showError(new ApiError(problem));
  }
}
