import { ApiError, forgetIfUnknown, parseAnswer } from '../lib/api.js';
import { Socket } from '../lib/socket.js';
import { session } from '../lib/storage.js';
import { applyPatch } from './view.js';

/** Whoever waits for an answer is told of the failure after this many. The socket itself keeps trying. */
const ATTEMPTS = 4;

/** @typedef {{ view: Wire.TournamentView, showing: Wire.Showing, countdowns: Record<string, number>, at: number }} Update */

/** Asks for a part of a tournament as whoever plays, and keeps it up to date until the signal aborts. */
export class ViewSocket {
  /** @type {(update: Update) => void} */
  onUpdate = () => {};
  onGone = () => {};
  /** @type {Wire.Showing} */
  showing = {};
  #socket;
  #view = {};
  /** Of the latest `follow`. */
  #id = 0;
  #token = '';
  #bannedToken = '';
  #failures = 0;
  /** @type {{ resolve: (update: Update) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /**
   * @param {string} path The tournament's.
   * @param {AbortSignal} signal
   */
  constructor(path, signal) {
    const onLost = () => {
      if (++this.#failures >= ATTEMPTS || !navigator.onLine) this.#fail(new ApiError({ code: 'offline' }));
    };
    const handlers = { onOpen: () => this.#follow(), onFrame: this.#receive.bind(this), onLost };
    this.#socket = new Socket(`${path}/ws`, handlers, signal);
    session.watch(() => this.#token === this.#usableToken() || this.#follow(), signal);
    signal.addEventListener('abort', () => this.#fail(new DOMException('The reader has left', 'AbortError')));
  }

  /**
   * Resolves once the view has this part, with every change that was made before the call.
   * @param {Wire.Showing} showing
   * @returns {Promise<Update>}
   */
  ask(showing = this.showing) {
    this.showing = showing;
    this.#follow();
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #usableToken() {
    const token = session.get()?.token ?? '';
    return token === this.#bannedToken ? '' : token;
  }

  #follow() {
    this.#token = this.#usableToken();
    const frame = { type: 'follow', id: ++this.#id, token: this.#token || null, show: this.showing };
    if (this.#socket.send(frame)) this.#socket.expectAnswer();
  }

  /** @param {Wire.FollowerFrame} frame */
  #receive(frame) {
    if (frame.type === 'error') return this.#refused(frame);
    if (frame.type === 'view') this.#view = frame.view;
    else if (frame.type === 'patch') applyPatch(this.#view, frame.patch);
    else return;
    this.#failures = 0;
    // It was on its way before the latest `follow`, whose answer comes next.
    if (frame.id !== this.#id) return;
    // A copy that later patches leave alone. Reading it also translates any given name that a patch has brought.
    const view = parseAnswer(JSON.stringify(this.#view));
    const update = { view, showing: this.showing, countdowns: frame.countdowns, at: Date.now() };
    for (const { resolve } of this.#waiting.splice(0)) resolve(update);
    this.onUpdate(update);
  }

  /** @param {Wire.Problem} problem */
  #refused(problem) {
    if (problem.code === 'not_found') {
      this.#fail(new ApiError(problem));
      return this.onGone();
    }
    // Anyone may follow without a token.
    if (problem.code === 'unauthorized') forgetIfUnknown(this.#token);
    else if (problem.code === 'forbidden') this.#bannedToken = this.#token;
    else if (this.#failures + 1 >= ATTEMPTS) this.#fail(new ApiError(problem));
    this.#socket.reconnect(problem.retry_after_ms ?? 0);
  }

  /** @param {Error} error */
  #fail(error) {
    for (const { reject } of this.#waiting.splice(0)) reject(error);
  }
}
