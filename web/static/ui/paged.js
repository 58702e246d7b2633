import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from './controls.js';

/**
 * A list that fetches its first page now, and each later one when asked.
 * @param {(cursor: string | null) => Promise<{ items: HTMLElement[], next: string | null }>} fetchPage
 * @param {string} emptyText
 */
export async function pagedList(fetchPage, emptyText) {
  const list = h('ul.list');
  const footer = h('div.row.center');
  /** @param {string | null} cursor */
  async function add(cursor) {
    const { items, next } = await fetchPage(cursor);
    list.append(...items.map((item) => h('li', item)));
    fill(footer, next ? button(t('more'), () => add(next)) : null);
    if (cursor) items[0]?.focus();
  }
  await add(null);
  return list.childElementCount ? h('div.stack', list, footer) : h('p.empty', emptyText);
}
