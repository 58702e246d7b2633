// The top of each page of a class. It needs classes/strings and classes/classes.css.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { hasAccount } from '../ui/accounts.js';

const TABS = { lesson: '', pupils: '/pupils', cards: '/cards', progress: '/progress', settings: '/settings' };

/** A guest's classes can be reached from one browser only. @param {string} [classId] Where to come back to. */
export const accountNotice = (classId) =>
  !hasAccount() &&
  h('p.notice', t('classes.guest'), ' ', h('a', { href: href('/account', { class: classId }) }, t('classes.guest.go')));

/** It sets the page's title too. @type {(klass: Wire.Class, current: keyof typeof TABS) => HTMLElement} */
export function classHeader({ id, name, archived }, current) {
  setTitle(`${t(`classes.tab.${current}`)} · ${name}`);
  const tabs = Object.entries(TABS).map(([tab, path]) =>
    h('a', { href: href(`/c/${id}${path}`), 'aria-current': tab === current ? 'page' : null }, t(`classes.tab.${tab}`)),
  );
  return h(
    'header.stack.tight.class-header.no-print',
    h('div.row', h('h1.person', h('bdi', name)), archived && h('span.badge', t('classes.archived'))),
    h('nav.tabs', { 'aria-label': t('classes.tabs') }, tabs),
    accountNotice(id),
  );
}
