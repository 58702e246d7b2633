// On the home page: the tournaments that the reader has yet to finish.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { loadPart } from '../lib/router.js';
import { session } from '../lib/storage.js';

/** @param {{ signal: AbortSignal }} context */
export async function render({ signal }) {
  if (!session.get()) return null;
  /** @type {Wire.TournamentPage} */
  const { tournaments } = await api('GET', '/me/tournaments', { signal });
  const unfinished = tournaments.filter(({ status }) => status !== 'finished');
  if (!unfinished.length) return null;
  const { tournamentItem } = await loadPart(async () => ({
    ...(await import('./labels.js')),
    strings: ['setup/strings', 'tournaments/strings'],
  }));
  const items = unfinished.map((tournament) => h('li', tournamentItem(tournament)));
  return h('section.card.stack.tight', h('h2', t('tournaments.mine')), h('ul.list', items));
}
