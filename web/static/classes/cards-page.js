import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { activePupils, fetchClass, issueCards } from './calls.js';
import { classHeader } from './header.js';
import { cardSheet } from './sheet.js';
import { signInFirst } from './sign-in-first.js';

export const strings = ['classes/strings'];
export const styles = ['classes/classes.css'];

/** `?tournament=` is where the teacher came from. @param {import('../lib/router.js').PageContext} context */
export async function render({ params: { id }, query, signal }) {
  if (!session.get()) return signInFirst();
  const klass = await fetchClass(id, signal);
  const sheet = await cardSheet(
    {
      title: klass.name,
      pupils: activePupils(klass),
      fetchPupils: () => fetchClass(id, signal).then(activePupils),
      add: (players) => issueCards(`/classes/${id}`, { players, revoke: false }),
      replace: (players) => issueCards(`/classes/${id}`, { players, revoke: true }),
    },
    signal,
  );
  const from = klass.tournaments.find((tournament) => tournament.id === query.get('tournament'));
  const back = from && h('div.row.no-print', h('a.button', { href: href(`/t/${from.id}`) }, t('sheet.back')));
  return h('div.page.class.sheet', classHeader(klass, 'cards'), back, sheet);
}
