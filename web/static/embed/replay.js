import { ApiError, backoff } from '../lib/api.js';
import { href } from '../lib/paths.js';
import { id } from './options.js';
import { isFinal } from './refusals.js';

/** A read that takes longer than this is tried again. */
const ANSWER_WITHIN_MS = 60_000;

/**
 * Reads with no token or cookie, and tries again until the server has answered for good.
 * @type {(path: string) => Promise<any>}
 */
async function read(path) {
  for (let attempt = 1; ; attempt++) {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), ANSWER_WITHIN_MS);
    const response = await fetch(href(`/api/v1${path}`), { credentials: 'omit', signal: stop.signal }).catch(
      () => null,
    );
    const answer = await response?.json().catch(() => null);
    if (answer && response?.ok) return answer;
    if (answer?.code && isFinal(answer)) throw new ApiError(answer);
    await new Promise((resume) => setTimeout(resume, backoff(attempt + 2)));
  }
}

/** @returns {Promise<{ moves: Wire.SeatMove[], positions: Wire.Standing[] }>} */
export async function readReplay() {
  /** @type {[Wire.EmbeddedMatch, Wire.Replay]} */
  const [{ moves }, { positions }] = await Promise.all([
    read(`/matches/${id}/embed`),
    read(`/matches/${id}/embed/positions`),
  ]);
  return { moves, positions };
}
