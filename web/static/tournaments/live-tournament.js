import { ApiError, api, backoff } from '../lib/api.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';

/** The least time between two fetches, for each hundred games that a fetch brings. */
const PAUSE_MS = 250;

/** @param {number} ms */
const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** One tournament as this browser knows it, kept up to date until the signal aborts. */
export class LiveTournament {
  /** @type {(() => void)[]} */
  #listeners = [];
  #receivedAt = Date.now();

  /** @type {(id: string, signal: AbortSignal) => Promise<LiveTournament>} */
  static async start(id, signal) {
    return new LiveTournament(await api('GET', `/tournaments/${id}`, { signal }), signal);
  }

  /**
   * @param {Wire.Tournament} tournament
   * @param {AbortSignal} signal
   */
  constructor(tournament, signal) {
    this.tournament = tournament;
    this.signal = signal;
    this.path = `/tournaments/${tournament.id}`;
    this.#poll();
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
    return this.tournament.organiser.id === session.get()?.player.id;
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
    return this.tournament.standings.find(({ player }) => player.id === me);
  }

  /** The game that the reader has to play. */
  get myGame() {
    const me = session.get()?.player.id;
    return this.tournament.games.find(({ result, players }) => !result && players.some(({ id }) => id === me));
  }

  /** Null unless there is a break. */
  get secondsToNextRound() {
    const left = this.tournament.next_round_in_ms;
    return left === null ? null : Math.max(0, Math.ceil((this.#receivedAt + left - Date.now()) / 1000));
  }

  /** @param {{ after?: number }} query */
  async #fetch(query) {
    const known = this.tournament;
    /** @type {Wire.Tournament | null} */
    const tournament = await api('GET', this.path, { query, signal: this.signal });
    // Of two answers that cross, the higher version is the later. Otherwise a lower one comes from a restored backup.
    if (!tournament || (this.tournament !== known && tournament.version <= this.tournament.version)) return;
    this.tournament = tournament;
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
