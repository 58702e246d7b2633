// Whether the player who plays is a pupil, and what their class is doing.
import { api, nullIfNotFound } from '../lib/api.js';
import { lastSeen } from '../lib/last-seen.js';
import { session } from '../lib/storage.js';

/** False for someone who is known to be no pupil. The masthead reads it too. */
const kept = lastSeen('class');

/** As last heard, or null for anyone but a pupil. @returns {Wire.MyClass | null} */
export const myClass = () => (!session.get()?.player.account && kept.get()) || null;

/** @type {(token: string, answer: Wire.MyClass | false) => void} */
function keep(token, answer) {
  if (token !== session.get()?.token || JSON.stringify(answer) === JSON.stringify(kept.get())) return;
  kept.set(answer);
  dispatchEvent(new Event('classchange'));
}

/** Asks the server about someone who is expected to be a pupil. @param {AbortSignal} [signal] */
export async function refreshMyClass(signal) {
  const token = session.get()?.token;
  if (!token) return null;
  const asked = api('GET', '/me/class', { query: { classmates: 'false' }, token, signal });
  keep(token, (await asked.catch(nullIfNotFound)) ?? false);
  return myClass();
}

/**
 * `myClass`, after asking the server once for each player. A pupil may have come to this browser without a card.
 * @param {AbortSignal} [signal]
 */
export async function findMyClass(signal) {
  const current = session.get();
  if (!current || current.player.account || kept.get() !== null) return myClass();
  /** @type {{ pupil?: boolean } | null} */
  const me = await api('GET', '/me', { signal }).catch(() => null);
  if (me?.pupil) return refreshMyClass(signal).catch(() => null);
  if (me) keep(current.token, false);
  return null;
}

/** Whether the player is a pupil who may play only within their class. @param {AbortSignal} [signal] */
export async function isClassOnly(signal) {
  // The teacher may have changed it since.
  const answer = await (myClass() ? refreshMyClass(signal).catch(myClass) : findMyClass(signal));
  return answer?.class?.open_play === false;
}
