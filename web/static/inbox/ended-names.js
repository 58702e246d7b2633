// The list of ended games is kept on this device, so it hears of no rename or deletion.
import { api } from '../lib/api.js';
import { endedGames, setEndedPlayers } from './ended.js';
import { changes, watch } from './model.js';

/**
 * Fetches the players of each ended game once, for a list that shows them.
 * @param {AbortSignal} signal
 */
export function refreshEndedNames(signal) {
  const asked = new Set();
  /** @param {string} id */
  const refresh = async (id) => {
    asked.add(id);
    /** With no answer, the kept names stay. @type {Wire.State | null} */
    const state = await api('GET', `/rooms/${id}`, { signal }).catch(() => null);
    if (!state) return;
    setEndedPlayers(id, state.players);
    changes.dispatchEvent(new Event('change'));
  };
  watch(() => endedGames().forEach(({ id }) => asked.has(id) || refresh(id)), signal);
}
