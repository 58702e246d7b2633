import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { inline } from './markdown.js';

/** @typedef {import('../lib/dom.js').Child} Child */

/** @param {string} topic */
export const topicTitle = (topic) => topic.replaceAll(/[-_]/g, ' ').replace(/^./, (first) => first.toUpperCase());

/** @type {(path: string, title: Child, about: string) => HTMLElement} */
export const linkItem = (path, title, about) =>
  h(
    'li',
    { lang: 'en' },
    h('a.item', { href: href(`/reference${path}`) }, h('span', title, h('small', inline(about)))),
  );

/** @param {import('./description.js').Route[]} routes */
export const routeList = (routes) =>
  h(
    'ul.list',
    routes.map(({ operationId, method, path, summary }) =>
      linkItem(`/routes/${operationId}`, h('code.name', `${method} ${path}`), summary),
    ),
  );

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
export const card = (title, ...children) => h('section.card.stack.tight', h('h2', title), children);

/**
 * The way back to the start, and to a topic.
 * @param {string} [topic]
 */
export const wayBack = (topic) =>
  h(
    'nav.tabs',
    { 'aria-label': t('reference.title') },
    h('a', { href: href('/reference') }, t('reference.title')),
    topic && h('a', { href: href(`/reference/topics/${topic}`), lang: 'en' }, topicTitle(topic)),
  );
