import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';

const COOKIE_LIFE_S = 60;

/** A CSV's query. The spreadsheet follows the computer's region, which need not be the page's language. */
export const sheetStyle = () => ({ decimal_comma: String((0.5).toLocaleString().includes(',')) });

/**
 * Has the browser save what a route answers. It follows a real link, since a messenger's browser can't save a `blob:`.
 * A browser doesn't say why a download failed, so `checkPath` is read first: a cheap route that fails for the same
 * reasons. The default one shows only that the server answers.
 * @type {(path: string, query?: import('../lib/paths.js').Query, checkPath?: string) => Promise<void>}
 */
export async function download(path, query, checkPath = '/site') {
  await api('GET', checkPath);
  startDownload(path, query);
}

/**
 * The same with no check.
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
