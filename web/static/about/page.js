import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { siteName } from '../lib/site-name.js';

export const strings = ['about/strings'];
export const styles = ['about/about.css'];

/** @type {(title: string, text: string) => HTMLElement | null} */
const section = (title, text) =>
  text ? h('section.card.stack.tight', h('h2', title), h('p.host-text', { dir: 'auto' }, text)) : null;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  /** @type {Wire.About} */
  const { name, contact, rules } = await api('GET', '/about', { signal });
  setTitle(t('nav.about'));
  return h(
    'div.page.narrow',
    h('h1.host-text', { dir: 'auto' }, name || siteName()),
    section(t('about.contact'), contact),
    section(t('about.rules'), rules),
    !contact && !rules && h('p.muted', t('about.none')),
  );
}
