import { api } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { session } from '../lib/storage.js';

/**
 * The tournaments to filter by: the reader's latest that have begun, and the one that the address names. The history
 * is shown even if they can't be read, as when that one has been deleted.
 * @type {(chosen: string, signal: AbortSignal) => Promise<import('../ui/controls.js').Choice[]>}
 */
export async function tournamentChoices(chosen, signal) {
  const read = (/** @type {string} */ path) => api('GET', path, { signal }).catch(() => null);
  /** @type {Wire.TournamentPage | null} */
  const own = session.get() ? await read('/me/tournaments') : null;
  /** @type {import('../ui/controls.js').Choice[]} */
  const choices = (own?.tournaments ?? []).filter(({ status }) => status !== 'open').map(({ id, name }) => [id, name]);
  if (!chosen || choices.some(([id]) => id === chosen)) return choices;
  /** @type {Wire.Tournament | null} */
  const named = await read(`/tournaments/${encodeURIComponent(chosen)}`);
  return [[chosen, named?.name ?? t('history.tournament.this')], ...choices];
}
