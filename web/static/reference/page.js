import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { rewriteAddress, setTitle } from '../lib/router.js';
import { field } from '../ui/controls.js';
import { loadDescription } from './description.js';
import { markdown } from './markdown.js';
import { card, linkItem, routeList, topicTitle } from './parts.js';

export const strings = ['reference/strings'];
export const styles = ['reference/reference.css'];

/** @typedef {import('./description.js').Route} Route */

/**
 * The routes that have every word, in their own text or in a parameter's name.
 * @type {(routes: Route[], wanted: string) => Route[]}
 */
function search(routes, wanted) {
  const words = wanted.toLowerCase().split(/\s+/);
  return routes.filter(({ method, path, summary, description = '', tags, parameters = [] }) => {
    const text = [method, path, summary, description, ...tags, ...parameters.map(({ name }) => name)].join(' ');
    return words.every((word) => text.toLowerCase().includes(word));
  });
}

/** @type {(routes: Route[], wanted: string) => HTMLElement} */
function searchCard(routes, wanted) {
  const count = h('p.muted', { role: 'status' });
  const results = h('div.slot');
  const show = () => {
    const found = input.value.trim() ? search(routes, input.value) : null;
    fill(count, found && t('reference.found', { count: found.length }));
    fill(results, found && routeList(found));
  };
  const oninput = () => {
    rewriteAddress(href('/reference', { q: input.value }));
    show();
  };
  const input = h('input', { type: 'search', value: wanted, autocapitalize: 'none', oninput });
  show();
  return h('section.card.stack.tight', field(t('reference.search'), input), count, results);
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  const { guide, topics, routes, channels } = await loadDescription(signal);
  setTitle(t('reference.title'));
  const topicItems = topics.map(({ name, description }) =>
    linkItem(`/topics/${name}`, h('strong', topicTitle(name)), description),
  );
  const socketItems = channels.map(({ name, address, description }) =>
    linkItem(`/sockets/${name}`, h('code.name', address), description.split('\n\n')[0]),
  );
  const files = ['openapi.json', 'asyncapi.json'].map((name) =>
    h('a.button', { href: href(`/api/v1/${name}`), download: name }, name),
  );
  return h(
    'div.page.reference.start',
    h('header.stack.tight', h('h1', t('reference.title')), h('p.muted', t('reference.about'))),
    searchCard(routes, query.get('q') ?? ''),
    h('article.card', markdown(guide)),
    h(
      'div.stack',
      card(t('reference.topics'), h('ul.list', topicItems)),
      card(t('reference.sockets'), h('ul.list', socketItems)),
      card(t('reference.files'), h('p', t('reference.files.about')), h('div.row', files)),
    ),
  );
}
