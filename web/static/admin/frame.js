// What every admin page has around it. A page that uses it names admin/strings and admin/admin.css.
import { ApiError, api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';

const TABS = {
  overview: { path: '/admin', forModerators: false },
  reports: { path: '/admin/reports', forModerators: true },
  players: { path: '/admin/players', forModerators: true },
  posts: { path: '/admin/posts', forModerators: true },
  invitations: { path: '/admin/invitations', forModerators: false },
  settings: { path: '/admin/settings', forModerators: false },
  backups: { path: '/admin/backups', forModerators: false },
  log: { path: '/admin/log', forModerators: true },
};

/**
 * Checks that the reader may see this tab, and draws its content under the tabs.
 * @param {keyof typeof TABS} current
 * @param {AbortSignal} signal
 * @param {(me: Wire.Me) => Promise<import('../lib/dom.js').Child>} draw
 */
export async function adminPage(current, signal, draw) {
  /** @type {Wire.Me} */
  const me = await api('GET', '/me', { signal });
  const mayOpen = (/** @type {{ forModerators: boolean }} */ tab) =>
    me.role === 'administrator' || (me.role === 'moderator' && tab.forModerators);
  if (!mayOpen(TABS[current])) throw new ApiError({ code: 'forbidden' });
  setTitle(t(`admin.tab.${current}`));
  const links = Object.entries(TABS)
    .filter(([, tab]) => mayOpen(tab))
    .map(([name, { path }]) =>
      h('a', { href: href(path), 'aria-current': name === current ? 'page' : null }, t(`admin.tab.${name}`)),
    );
  const tabs = h('nav.admin-tabs', { 'aria-label': t('admin.title') }, links);
  return h('div.page.admin', tabs, h('h1', t(`admin.tab.${current}`)), await draw(me));
}
