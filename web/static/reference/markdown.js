// The little Markdown that the server's descriptions use. Everything else stays text.
import { h } from '../lib/dom.js';

/** Code, a link, or a Rust item's name in brackets. */
const INLINE = /`([^`]+)`|\[([^\]]+)\]\(([^)\s]+)\)|\[`([^`]+)`\]/;

/** @type {(text: string) => import('../lib/dom.js').Children} */
export function inline(text) {
  const found = INLINE.exec(text);
  if (!found) return [text];
  const [whole, code, label, target, item] = found;
  const part = label ? h('a', { href: target }, inline(label)) : h('code', code ?? item);
  return [text.slice(0, found.index), part, inline(text.slice(found.index + whole.length))];
}

/** @type {(text: string) => HTMLElement} */
export const codeBlock = (text) => h('pre', h('code', text));

/** @type {(text: string) => HTMLElement} */
function block(text) {
  if (text.startsWith('## ')) return h('h2', inline(text.slice(3)));
  const marker = /^(?:-|\d+\.) /m;
  if (text.search(marker) !== 0) return h('p', inline(text));
  const items = text.split(marker).slice(1);
  return h(
    text.startsWith('-') ? 'ul' : 'ol',
    items.map((item) => h('li', inline(item))),
  );
}

/**
 * The descriptions are in English, whatever the page's language.
 * @param {string} [text]
 */
export function markdown(text = '') {
  const parts = text.split(/^```.*$/m).map((part) => part.trim());
  const blocks = parts.flatMap((part, at) =>
    at % 2 ? [codeBlock(part)] : part.split(/\n\n+/).filter(Boolean).map(block),
  );
  return blocks.length > 0 && h('div.prose', { lang: 'en' }, blocks);
}
