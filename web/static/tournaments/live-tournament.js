import { ApiError, api, backoff } from '../lib/api.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { cutShown } from './view.js';

/** @typedef {Omit<Wire.Tournament, 'standings' | 'pairings' | 'games'>} Facts */
/** @typedef {import('./view.js').Showing} Showing */
/** @typedef {import('./view.js').Shown} Shown */
/** @typedef {import('./view.js').Row} Row */
/** @typedef {import('./view.js').Pairing} Pairing */

const MOST_LEADERS = 3;
/** The least time between two fetches, for each hundred games that a fetch brings. */
const PAUSE_MS = 250;

/** @param {number} ms */
const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** One tournament as this browser knows it, kept up to date until the signal aborts. */
export class LiveTournament {
  /** @type {(() => void)[]} */
  #listeners = [];
  #receivedAt = Date.now();

  /** @type {(id: string, signal: AbortSignal, showing?: Showing) => Promise<LiveTournament>} */
  static async start(id, signal, showing = {}) {
    const live = new LiveTournament(await api('GET', `/tournaments/${id}`, { signal }), signal);
    await live.show(showing);
    return live;
  }

  /**
   * @param {Wire.Tournament} tournament
   * @param {AbortSignal} signal
   */
  constructor(tournament, signal) {
    this.tournament = tournament;
    this.signal = signal;
    this.path = `/tournaments/${tournament.id}`;
    this.shown = cutShown(tournament, {});
    this.#poll();
  }

  /**
   * Says what the page shows. The listeners are called when `shown` has it. Saying the same again does nothing.
   * @param {Showing} showing
   */
  async show(showing) {
    if (JSON.stringify(showing) === JSON.stringify(this.shown.showing)) return;
    this.shown = cutShown(this.tournament, showing);
    await Promise.resolve();
    for (const listener of this.#listeners) listener();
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
   * Calls a route under the tournament's, and shows what came of it.
   * @type {typeof api}
   */
  async act(method, path, options) {
    const answer = await api(method, this.path + path, { repeatable: true, ...options });
    await this.#fetch({});
    return answer;
  }

  get isOrganiser() {
    const me = session.get()?.player.id;
    /** @type {Wire.Tournament & { co_organisers?: string[] }} */
    const { organiser, co_organisers = [] } = this.tournament;
    return [organiser.id, ...co_organisers].some((id) => id === me);
  }

  /** `present` have not withdrawn. Only organisers are told how many are `connected`. */
  get counts() {
    const { standings, games } = this.tournament;
    return {
      entrants: standings.length,
      present: this.playerCount,
      pupils: standings.filter(({ kind }) => kind === 'pupil').length,
      connected: /** @type {number | null} */ (null),
      inPlay: games.filter(({ result }) => !result).length,
    };
  }

  /** The first few of rank 1. */
  get leaders() {
    return this.tournament.standings.filter(({ rank }) => rank === 1).slice(0, MOST_LEADERS);
  }

  get leaderCount() {
    return this.tournament.standings.filter(({ rank }) => rank === 1).length;
  }

  /** The reader's latest pairing. */
  get myPairing() {
    const me = session.get()?.player.id;
    return this.tournament.pairings.filter(({ player_ids }) => player_ids.some((id) => id === me)).pop();
  }

  get canStartRound() {
    const { status, between_rounds } = this.tournament;
    return between_rounds || (status === 'open' && this.playerCount > 1);
  }

  /** The entrants who have not withdrawn. */
  get playerCount() {
    return this.tournament.standings.filter(({ withdrawn }) => !withdrawn).length;
  }

  /** The reader's line in the standings. */
  get mine() {
    const me = session.get()?.player.id;
    const at = this.tournament.standings.findIndex(({ player }) => player.id === me);
    return at < 0 ? undefined : { ...this.tournament.standings[at], line: at + 1 };
  }

  /** The game that the reader has to play. */
  get myGame() {
    const me = session.get()?.player.id;
    return this.tournament.games.find(({ result, players }) => !result && players.some(({ id }) => id === me));
  }

  /** Null unless there is a break. */
  get secondsToNextRound() {
    return this.secondsUntil('next_round_in_ms');
  }

  /**
   * What is left of one of the tournament's countdowns. Null unless it runs.
   * @param {`${string}_in_ms`} countdown
   */
  secondsUntil(countdown) {
    const left = Reflect.get(this.tournament, countdown);
    return typeof left !== 'number' ? null : Math.max(0, Math.ceil((this.#receivedAt + left - Date.now()) / 1000));
  }

  /** @param {{ after?: number }} query */
  async #fetch(query) {
    const known = this.tournament;
    /** @type {Wire.Tournament | null} */
    const tournament = await api('GET', this.path, { query, signal: this.signal });
    // Of two answers that cross, the higher version is the later. Otherwise a lower one comes from a restored backup.
    if (!tournament || (this.tournament !== known && tournament.version <= this.tournament.version)) return;
    this.tournament = tournament;
    this.shown = cutShown(tournament, this.shown.showing);
    this.#receivedAt = Date.now();
    for (const listener of this.#listeners) listener();
  }

  async #poll() {
    for (let failures = 0; !this.signal.aborted;) {
      try {
        // After an outage, even the same version may stand for something else.
        await this.#fetch(failures ? {} : { after: this.tournament.version });
        failures = 0;
        await sleep(PAUSE_MS * (1 + this.tournament.games.length / 100));
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        // A restored backup lacks it, so the page is drawn again without it.
        if (error.code === 'not_found') return void navigate(location.href, { replace: true });
        await sleep((error.problem.retry_after_ms ?? 0) + backoff(++failures));
      }
    }
  }
}
