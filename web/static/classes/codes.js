// The codes that this computer has been given for its teacher. The server keeps only hashes, and can't show one again.
import { api } from '../lib/api.js';
import { lastSeen } from '../lib/last-seen.js';
import { stored } from '../lib/storage.js';

/** @typedef {{ code: string, until?: string }} KeptCode */

/** Signing out clears them, so the next user of a classroom's computer finds none. */
const kept = lastSeen('codes');

/** By pupil. @returns {Record<string, KeptCode | undefined>} */
export const keptCodes = () => kept.get() ?? {};

/** @type {(cards: Wire.Card[], until: string) => void} */
export function keepCodes(cards, until) {
  kept.set({ ...keptCodes(), ...Object.fromEntries(cards.map(({ player, code }) => [player.id, { code, until }])) });
}

/** @param {string[]} pupils */
export function forgetCodes(pupils) {
  kept.set(Object.fromEntries(Object.entries(keptCodes()).filter(([pupil]) => !pupils.includes(pupil))));
}

/** Takes over the codes that an earlier version kept, and no sign-out would clear. @param {string} tournament */
export function adoptTournamentCodes(tournament) {
  const earlier = stored(`cards/${tournament}`, /** @type {Record<string, string> | null} */ (null));
  const codes = Object.entries(earlier.get() ?? {}).map(([pupil, code]) => [pupil, { code }]);
  kept.set({ ...Object.fromEntries(codes), ...keptCodes() });
  earlier.set(null);
}

/**
 * Asks the server about these pupils' codes, and forgets those that no longer work.
 * @type {(pupils: string[], signal: AbortSignal) => Promise<void>}
 */
export async function forgetDeadCodes(pupils, signal) {
  const before = keptCodes();
  const holders = pupils.filter((pupil) => before[pupil]);
  if (!holders.length) return;
  const codes = holders.map((pupil) => before[pupil]?.code);
  /** @type {Wire.CheckedCodes} */
  const { good } = await api('POST', '/cards/check', { body: { codes }, repeatable: true, signal });
  // A code may have been replaced while the answer was on its way.
  const now = keptCodes();
  forgetCodes(holders.filter((pupil, at) => !good[at] && now[pupil]?.code === codes[at]));
}
