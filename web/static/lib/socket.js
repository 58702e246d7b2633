import { backoff, forgetIfUnknown } from './api.js';
import { isMembersOnly, noteRefusal } from './members.js';
import { openPart, openWebSocket } from './shared-socket.js';
import { session } from './storage.js';

/** A socket that has been quiet for this long is pinged. */
const QUIET_MS = 15_000;
/** One that doesn't open, or answer a ping, within this long is given up. */
const ANSWER_MS = 8000;

/** A part of the tab's WebSocket, which reconnects by itself. The server must answer `ping`. */
export class Socket {
  /** @type {import('./shared-socket.js').Channel | undefined} */
  #socket;
  #open;
  #signal;
  #failures = 0;
  #timer = 0;
  #probing = false;
  /**
   * Since when the server has owed an answer, or has been unable to store a move, by Date.now.
   * @type {number | null}
   */
  unansweredSince = null;
  heardAt = 0;
  isPaused = false;

  /**
   * @param {string} path Under /api/v1.
   * @param {object} handlers
   * @param {() => void} handlers.onOpen Each time: send the first frame from here.
   * @param {(frame: any) => void} handlers.onFrame
   * @param {() => void} [handlers.onLost]
   * @param {AbortSignal} signal Closes it for good.
   * @param {{ isShared?: boolean }} [options] One that is not shared has a WebSocket of its own.
   */
  constructor(path, handlers, signal, { isShared = true } = {}) {
    this.path = path;
    this.#open = isShared ? openPart : openWebSocket;
    this.#signal = signal;
    this.handlers = handlers;
    const wake = () => this.wake();
    addEventListener('online', wake, { signal });
    addEventListener('offline', () => this.reconnect(), { signal });
    addEventListener('pageshow', wake, { signal });
    // The browser would answer a frozen page's pings, and the server would send no push. Its timers wait until it thaws.
    document.addEventListener('freeze', () => this.reconnect(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden || wake(), { signal });
    signal.addEventListener('abort', () => this.#close());
    this.#connect();
  }

  /**
   * Says whether the frame could be sent.
   * @param {object} frame
   */
  send(frame) {
    return this.#socket?.send(frame) ?? false;
  }

  /** Connects at once, or checks the socket that there is. */
  wake() {
    if (this.#socket) this.probe();
    else this.#connect();
  }

  /** Closes the socket until it is woken, as it is when the page comes into view. */
  pause() {
    this.#close();
    this.isPaused = true;
  }

  /** Finds out soon whether the socket is still alive: a locked phone's often dies with no close event. */
  probe() {
    if (!this.#probing && this.send({ type: 'ping' })) this.expectAnswer();
  }

  /** Gives the socket up unless some frame comes soon. */
  expectAnswer() {
    if (this.#probing || !this.#socket) return;
    this.#probing = true;
    this.unansweredSince ??= Date.now();
    this.#after(ANSWER_MS, () => this.giveUp());
  }

  /** Reconnects by a new WebSocket, which may reach another node. */
  giveUp() {
    this.#socket?.giveUp?.();
    this.reconnect();
  }

  /** Drops the socket, and opens another after a wait. */
  reconnect(waitMs = 0) {
    if (this.#signal.aborted) return;
    this.#close();
    this.unansweredSince ??= Date.now();
    this.handlers.onLost?.();
    this.#after(waitMs + backoff(this.#failures++), () =>
      navigator.onLine || this.#failures % 4 === 0 ? this.#connect() : this.reconnect(),
    );
  }

  #connect() {
    if (this.#signal.aborted) return;
    this.#close();
    const { onOpen } = this.handlers;
    this.#socket = this.#open(this.path, {
      onOpen,
      onFrame: (frame) => this.#receive(frame),
      onClose: () => this.reconnect(),
    });
    this.expectAnswer();
  }

  /** @param {any} frame */
  #receive(frame) {
    if (noteRefusal(frame) || (frame.cause === 'banned' && isMembersOnly())) return this.#onShutOut();
    if (frame.type !== 'error') this.#failures = 0;
    if (frame.code !== 'unavailable') this.unansweredSince = null;
    this.heardAt = Date.now();
    this.#probing = false;
    this.#after(QUIET_MS, () => this.probe());
    this.handlers.onFrame(frame);
  }

  /** Unless the player has changed since it opened, the page is about to give way to the outsider's, which closes it. */
  #onShutOut() {
    const token = session.get()?.token;
    if (token) forgetIfUnknown(token);
    if (this.#socket) this.reconnect();
  }

  #close() {
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#socket = undefined;
    this.isPaused = false;
    this.#probing = false;
  }

  /** @type {(ms: number, act: () => void) => void} */
  #after(ms, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, ms);
  }
}
