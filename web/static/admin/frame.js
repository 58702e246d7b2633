// What every admin page has around it. A page that uses it names admin/strings and admin/admin.css.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href, sitePath } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { keepRole } from '../lib/session.js';
import { session } from '../lib/storage.js';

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

/** The account page, which leads back here. */
const signInHref = () => href('/account', { next: sitePath(location.pathname) });

/** @param {string} url */
function redirect(url) {
  navigate(url, { replace: true });
  return null;
}

/** @param {Wire.Me} me */
function refusalPage({ name, role }) {
  setTitle(t('admin.title'));
  const isModerator = role === 'moderator';
  return h(
    'div.page.narrow',
    h('h1', t('admin.title')),
    h('p.admin-words', t(isModerator ? 'admin.forAdministrators' : 'admin.forStaff', { name })),
    h(
      'div.row',
      isModerator && h('a.button.primary', { href: href(TABS.reports.path) }, t('admin.tab.reports')),
      h('a.button', { href: signInHref() }, t('admin.otherAccount')),
    ),
  );
}

/**
 * Checks that the reader may see this tab, and draws its content under the tabs.
 * @param {keyof typeof TABS} current
 * @param {AbortSignal} signal
 * @param {(me: Wire.Me) => Promise<import('../lib/dom.js').Child>} draw
 */
export async function adminPage(current, signal, draw) {
  const token = session.get()?.token;
  if (!token) return redirect(signInHref());
  // Nothing of it may stay on the screen once its reader has signed out.
  session.watch(() => session.get()?.token !== token && redirect(location.href), signal);
  /** @type {Wire.Me} */
  const me = await api('GET', '/me', { signal });
  keepRole(me.id, me.role);
  if (current === 'overview' && me.role === 'moderator') return redirect(href(TABS.reports.path));
  const mayOpen = (/** @type {{ forModerators: boolean }} */ tab) =>
    me.role === 'administrator' || (me.role === 'moderator' && tab.forModerators);
  if (!mayOpen(TABS[current])) return refusalPage(me);
  setTitle(t(`admin.tab.${current}`));
  const links = Object.entries(TABS)
    .filter(([, tab]) => mayOpen(tab))
    .map(([name, { path }]) =>
      h('a', { href: href(path), 'aria-current': name === current ? 'page' : null }, t(`admin.tab.${name}`)),
    );
  const tabs = h('nav.admin-tabs', { 'aria-label': t('admin.title') }, links);
  return h('div.page.admin', tabs, h('h1', t(`admin.tab.${current}`)), await draw(me));
}
