import { h } from '../lib/dom.js';
import { setTitle } from '../lib/router.js';
import { loadDescription, orMissing } from './description.js';
import { markdown } from './markdown.js';
import { routeList, topicTitle, wayBack } from './parts.js';

export const strings = ['reference/strings'];
export const styles = ['reference/reference.css'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const { topics, routes } = await loadDescription(signal);
  const { name, description } = orMissing(topics.find((topic) => topic.name === params.name));
  setTitle(topicTitle(name));
  return h(
    'div.page.reference',
    wayBack(),
    h('header.stack.tight', h('h1', { lang: 'en' }, topicTitle(name)), markdown(description)),
    h('div.card', routeList(routes.filter(({ tags }) => tags.includes(name)))),
  );
}
