import { api, stopIfAborted } from '../lib/api.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { ViewSocket } from './view-socket.js';
import { rowsOf, shownOf } from './view.js';

/** @typedef {import('./view.js').Facts} Facts */
/** @typedef {import('./view.js').Showing} Showing */
/** @typedef {import('./view.js').Shown} Shown */
/** @typedef {import('./view.js').Row} Row */
/** @typedef {import('./view.js').Pairing} Pairing */
/** @typedef {import('./view-socket.js').Update} Update */

/** @param {Update} update */
const factsOf = ({ view, countdowns }) => /** @type {Facts} */ ({ ...view.tournament, ...countdowns });

/** What this page shows of one tournament, kept up to date until the signal aborts. */
export class LiveTournament {
  /** @type {(() => void)[]} */
  #listeners = [];
  #socket;
  #latest;

  /** @type {(id: string, signal: AbortSignal, showing?: Showing) => Promise<LiveTournament>} */
  static async start(id, signal, showing = {}) {
    stopIfAborted(signal);
    const life = new AbortController();
    signal.addEventListener('abort', () => life.abort());
    const socket = new ViewSocket(`/tournaments/${id}`, life.signal);
    try {
      return new LiveTournament(socket, await socket.ask(showing), signal);
    } catch (error) {
      life.abort();
      throw error;
    }
  }

  /**
   * @param {ViewSocket} socket
   * @param {Update} first
   * @param {AbortSignal} signal
   */
  constructor(socket, first, signal) {
    this.#socket = socket;
    this.#latest = first;
    this.tournament = factsOf(first);
    this.shown = shownOf(first.view, first.showing);
    this.signal = signal;
    this.path = `/tournaments/${this.tournament.id}`;
    socket.onUpdate = (update) => {
      this.#latest = update;
      this.tournament = factsOf(update);
      this.shown = shownOf(update.view, update.showing);
      for (const listener of this.#listeners) listener();
    };
    // It was deleted, or a restored backup lacks it, so the page is drawn again without it.
    socket.onGone = () => void navigate(location.href, { replace: true });
  }

  /**
   * Says what the page shows. The listeners are called when `shown` has it. Saying the same again does nothing.
   * @param {Showing} showing
   */
  async show(showing) {
    if (JSON.stringify(showing) !== JSON.stringify(this.#socket.showing)) await this.#ask(showing);
  }

  /**
   * Calls the listener now, and after each change.
   * @param {() => void} listener
   */
  watch(listener) {
    this.#listeners.push(listener);
    session.watch(listener, this.signal);
    listener();
  }

  /**
   * Calls a route under the tournament's, and shows what came of it. One that would give the whole tournament gives null.
   * @type {typeof api}
   */
  async act(method, path, options) {
    const answer = await api(method, this.path + path, { repeatable: true, minimal: true, ...options });
    await this.#ask();
    return answer;
  }

  get isOrganiser() {
    const me = session.get()?.player.id;
    const { organiser, co_organisers } = this.tournament;
    return [organiser.id, ...co_organisers].some((id) => id === me);
  }

  /** `present` have not withdrawn. Only organisers are told how many of those are `connected`. */
  get counts() {
    const { counts, connected } = this.#latest.view;
    const { entrants, present, pupils, in_play: inPlay } = counts;
    return { entrants, present, pupils, connected: connected?.count ?? null, inPlay };
  }

  /** The first few of rank 1. */
  get leaders() {
    return rowsOf(this.#latest.view, this.#latest.view.leaders);
  }

  get leaderCount() {
    return this.#latest.view.counts.leaders;
  }

  /** The reader's line in the standings. */
  get mine() {
    return this.#entry && { ...this.#entry.placing, line: this.#entry.line };
  }

  /** The reader's latest pairing. */
  get myPairing() {
    return this.#entry?.pairing ?? undefined;
  }

  /** The game that the reader has to play. */
  get myGame() {
    return this.#entry?.game ?? undefined;
  }

  /**
   * What is left of one of the tournament's countdowns. Null unless it runs.
   * @param {`${string}_in_ms`} countdown
   */
  secondsUntil(countdown) {
    const { countdowns, at } = this.#latest;
    return countdown in countdowns ? Math.max(0, Math.ceil((at + countdowns[countdown] - Date.now()) / 1000)) : null;
  }

  /** Just after a change of player, the view still has the entry of the one before. */
  get #entry() {
    const { me } = this.#latest.view;
    return me && me.placing.player.id === session.get()?.player.id ? me : undefined;
  }

  /**
   * It can't fail: without a connection, the part is asked for again when there is one.
   * @param {Showing} [showing]
   */
  async #ask(showing) {
    if (!this.signal.aborted) await this.#socket.ask(showing).catch(() => {});
  }
}
