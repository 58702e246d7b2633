import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { isClassOnly } from '../players/my-class.js';
import { organisingNotice } from '../players/organising.js';
import { pagedList } from '../ui/paged.js';
import { tournamentItem } from './labels.js';

export const strings = ['setup/strings', 'tournaments/strings'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('nav.tournaments'));
  /** @type {(path: string, title: string) => Promise<HTMLElement>} */
  const section = async (path, title) => {
    const fetchPage = async (/** @type {string | null} */ cursor) => {
      /** @type {Wire.TournamentPage} */
      const { tournaments, next } = await api('GET', path, { query: { cursor }, signal });
      return { items: tournaments.map(tournamentItem), next };
    };
    return h('section.card.stack.tight', h('h2', title), await pagedList(fetchPage, t('tournaments.none')));
  };
  const isOpenToAll = !(await isClassOnly(signal));
  const sections = [
    session.get() && section('/me/tournaments', t('tournaments.mine')),
    isOpenToAll && section('/tournaments', t('tournaments.public')),
  ];
  const notice = isOpenToAll && (await organisingNotice());
  return h(
    'div.page',
    h('header.stack.tight', h('h1', t('nav.tournaments')), h('p.muted', t('tournaments.about'))),
    notice,
    h(
      'div.row',
      isOpenToAll && !notice && h('a.button.primary', { href: href('/tournaments/new') }, t('tournaments.new')),
      h('a.button', { href: href('/card') }, t('card.have')),
      h('a.button.quiet', { href: href('/agents') }, t('tournaments.agents')),
    ),
    h('div.grid', await Promise.all(sections)),
  );
}
