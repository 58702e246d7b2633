import { request } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';

const COOKIE_LIFE_S = 60;

/** A CSV's query. The spreadsheet follows the computer's region, which need not be the page's language. */
export const sheetStyle = () => ({ decimal_comma: String((0.5).toLocaleString().includes(',')) });

/**
 * Has the browser save what a route answers. It follows a real link, since a messenger's browser can't save a `blob:`.
 * @type {(path: string, query?: import('../lib/paths.js').Query) => Promise<void>}
 */
export async function download(path, query) {
  // A browser doesn't say why a download failed, so a refusal is looked for first.
  await (await request('GET', path, { query })).body?.cancel();
  startDownload(path, query);
}

/**
 * The same, for a route that is known not to refuse, and that must be asked only once.
 * @type {(path: string, query?: import('../lib/paths.js').Query) => void}
 */
export function startDownload(path, query) {
  const token = session.get()?.token;
  const route = `/api/v1${path}`;
  const secure = location.protocol === 'https:' ? '; Secure' : '';
  const scope = `Path=${href(route)}; Max-Age=${token ? COOKIE_LIFE_S : 0}; SameSite=Strict${secure}`;
  document.cookie = `melonpit_download=${token ?? ''}; ${scope}`;
  h('a', { href: href(route, query), download: true }).click();
}
