import { api } from '../lib/api.js';
import { stored } from '../lib/storage.js';

/**
 * The codes that this browser has issued, by pupil. The server can't show one again.
 * @param {string} tournament
 */
export const keptCodes = (tournament) => stored(`cards/${tournament}`, /** @type {Record<string, string>} */ ({}));

/** @type {(tournament: string, players: string[]) => Promise<void>} */
export async function issueCards(tournament, players) {
  /** @type {Wire.Cards} */
  const { cards } = await api('POST', `/tournaments/${tournament}/cards`, { body: { players }, repeatable: true });
  const kept = keptCodes(tournament);
  kept.set({ ...kept.get(), ...Object.fromEntries(cards.map(({ player, code }) => [player.id, code])) });
}
