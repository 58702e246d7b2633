import { h, set } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { lastSeen } from '../lib/last-seen.js';
import { fileUrl, href, sitePath } from '../lib/paths.js';
import { loadPart, navigate } from '../lib/router.js';
import { knownRole } from '../lib/session.js';
import { hasAboutPage, siteName } from '../lib/site-name.js';
import { session, settings } from '../lib/storage.js';
import { iconButton } from '../ui/controls.js';
import { liveRegion, toasts } from '../ui/notices.js';

/** The links at the top of every page. Their labels are in lib/strings. */
const NAVIGATION = [
  { path: '/class', label: 'nav.class' },
  { path: '/', label: 'nav.play' },
  { path: '/lobby', label: 'nav.lobby' },
  { path: '/tournaments', label: 'nav.tournaments' },
  { path: '/classes', label: 'nav.classes' },
  { path: '/learn', label: 'nav.learn' },
  { path: '/puzzles', label: 'nav.puzzles' },
  { path: '/analysis', label: 'nav.analysis' },
  { path: '/history', label: 'nav.history' },
  { path: '/leaderboard', label: 'nav.leaderboard' },
  { path: '/admin', label: 'nav.admin' },
];

/** A longer name is set smaller, on up to two lines. */
const LONGEST_LARGE_NAME = 8;
/** The pages whose boards fill the screen, and the one that the footer leads to. */
const NO_FOOTER = /^\/(r\/|local|about|t\/.+\/boards)/;
/** @type {Record<string, string | undefined>} */
const ADMIN_PATHS = { administrator: '/admin', moderator: '/admin/reports' };

const prefersDark = matchMedia('(prefers-color-scheme: dark)');

export const mastheadSlot = h('div.slot');

function applyTheme() {
  const chosen = settings.theme.get();
  document.documentElement.dataset.theme = chosen === 'auto' ? (prefersDark.matches ? 'dark' : 'light') : chosen;
}

/** Draws what every page shares, and gives the element that holds the page. */
export function buildShell() {
  document.documentElement.lang = locale;
  applyTheme();
  prefersDark.addEventListener('change', applyTheme);
  settings.theme.watch(applyTheme);

  const main = h('main', { id: 'main', tabindex: -1 });
  const offline = h('p.offline', { role: 'status' });
  const showOffline = () => (offline.textContent = navigator.onLine ? '' : t('offline'));
  addEventListener('online', showOffline);
  addEventListener('offline', showOffline);
  showOffline();
  document.querySelector('.splash')?.remove();
  document.body.append(header(), offline, main, footer(), toasts, liveRegion);
  return main;
}

function brand() {
  const name = h('bdi');
  const show = () => {
    name.textContent = siteName();
    name.classList.toggle('long', siteName().length > LONGEST_LARGE_NAME);
  };
  addEventListener('sitechange', show);
  show();
  return h('a.brand', { href: href('/') }, h('img', { src: fileUrl('images/icon.svg'), alt: '' }), name);
}

function footer() {
  const element = h('footer.site-foot.no-print', h('a', { href: href('/about') }, t('nav.about')));
  const show = () => (element.hidden = !hasAboutPage() || NO_FOOTER.test(sitePath(location.pathname) ?? ''));
  addEventListener('sitechange', show);
  addEventListener('pagechange', show);
  show();
  return element;
}

function header() {
  const links = NAVIGATION.map(({ path, label }) => h('a', { href: href(path) }, t(label)));
  const showRole = () => {
    // players/my-class.js keeps this.
    const pupil = !session.get()?.player.account && lastSeen('class').get();
    const closed = pupil?.class?.open_play === false ? ['/lobby', '/leaderboard'] : [];
    const hidden = pupil ? ['/classes', ...closed] : ['/class'];
    const known = knownRole.get();
    const adminPath = known && known.id === session.get()?.player.id && ADMIN_PATHS[known.role];
    if (adminPath) links[links.length - 1].href = href(adminPath);
    else hidden.push('/admin');
    NAVIGATION.forEach(({ path }, at) => (links[at].hidden = hidden.includes(path)));
    if (pupil) loadPart(() => import('../classes/follow.js')).catch(console.warn);
  };
  addEventListener('classchange', showRole);
  session.watch(showRole);
  knownRole.watch(showRole);
  showRole();
  const menu = iconButton('menu', t('nav.menu'), () => expand(menu.getAttribute('aria-expanded') !== 'true'));
  const expand = (/** @type {boolean} */ open) => set(menu, { 'aria-expanded': open });
  menu.classList.add('menu');
  addEventListener('keydown', (event) => event.key === 'Escape' && expand(false));
  addEventListener('click', (event) => event.composedPath().includes(menu) || expand(false));
  addEventListener('pagechange', () => {
    expand(false);
    const section = `/${sitePath(location.pathname)?.split('/')[1]}`;
    NAVIGATION.forEach(({ path }, at) => set(links[at], { 'aria-current': path === section ? 'page' : null }));
  });
  // Some pages keep their state in the fragment.
  const skip = (/** @type {Event} */ event) => {
    event.preventDefault();
    document.querySelector('main')?.focus();
  };
  const openSettings = async () => (await loadPart(() => import('./settings.js'))).openSettings();
  return h(
    'header.masthead',
    h('a.skip', { href: '#main', onclick: skip }, t('nav.skip')),
    brand(),
    menu,
    h('nav', { 'aria-label': t('nav.menu') }, links),
    mastheadSlot,
    iconButton('person', t('nav.account'), () => navigate(href('/account'))),
    iconButton('sliders', t('settings'), openSettings),
  );
}
