// The little Markdown that the server's descriptions use. Everything else stays text.
import { h } from '../lib/dom.js';
import { href } from '../lib/paths.js';
import { routeNamed } from './description.js';

/** Code, a link, or a Rust item's name in brackets. */
const INLINE = /`([^`]+)`|\[([^\]]+)\]\(([^)\s]+)\)|\[`([^`]+)`\]/;

/** @type {(text: string) => HTMLElement} */
const plainCode = (text) => h('code', text);

/** Code that names a route leads to its page. @type {(text: string) => HTMLElement} */
function linkedCode(text) {
  const route = routeNamed(text);
  return route ? h('a', { href: href(`/reference/routes/${route.operationId}`) }, plainCode(text)) : plainCode(text);
}

/** @type {(text: string, showCode?: typeof plainCode) => import('../lib/dom.js').Children} */
export function inline(text, showCode = plainCode) {
  const found = INLINE.exec(text);
  if (!found) return [text];
  const [whole, code, label, target, item] = found;
  const part = label ? h('a', { href: target }, inline(label)) : showCode(code ?? item);
  return [text.slice(0, found.index), part, inline(text.slice(found.index + whole.length), showCode)];
}

/** @type {(text: string) => HTMLElement} */
export const codeBlock = (text) => h('pre', h('code', text));

/** @type {(text: string) => HTMLElement} */
function block(text) {
  if (text.startsWith('## ')) return h('h2', inline(text.slice(3)));
  const marker = /^(?:-|\d+\.) /m;
  if (text.search(marker) !== 0) return h('p', inline(text, linkedCode));
  const items = text.split(marker).slice(1);
  return h(
    text.startsWith('-') ? 'ul' : 'ol',
    items.map((item) => h('li', inline(item, linkedCode))),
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
