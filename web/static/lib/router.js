import { ApiError, backoff, errorText, stopIfAborted } from './api.js';
import { fill, h } from './dom.js';
import { FIRST_STYLES } from './first-load.js';
import { loadStrings, t } from './i18n.js';
import { fileUrl, href, sitePath } from './paths.js';
import { siteName } from './site-name.js';

/**
 * A module that draws something. The strings and styles that it names are loaded first.
 * @template Context
 * @typedef {object} Part
 * @property {string[]} [strings] Folders under web/static, each with a file for every language.
 * @property {string[]} [styles] Stylesheets, by their paths under web/static.
 * @property {(context: Context) => import('./dom.js').Child | Promise<import('./dom.js').Child>} render
 */
/** @typedef {{ params: Record<string, string>, query: URLSearchParams, signal: AbortSignal }} PageContext */
/** @typedef {Part<PageContext>} Page The signal aborts when the reader leaves. */
/** @typedef {Record<string, () => Promise<Page>>} Routes By path, in which `:name` stands for one segment. */

/** After this long with no page, the reader is told that the server doesn't answer. */
const SILENCE_MS = 8000;

/** @type {Routes} */
let routes;
/** @type {Promise<HTMLElement>} */
let outlet;
/** @type {() => false | Routes[string]} */
let findStandIn;
let currentVisit = new AbortController();
let shownUrl = '';
let pageTitle = '';
let titleCount = 0;
let isOutdated = false;

/**
 * @param {Routes} pages
 * @param {Promise<HTMLElement>} main Where pages go.
 * @param {typeof findStandIn} standIn Gives any page to show in place of the address's own.
 */
export function startRouter(pages, main, standIn) {
  findStandIn = standIn;
  routes = pages;
  outlet = main;
  addEventListener('popstate', () => shownUrl !== location.href && showPage(true));
  addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented;
    if (!link || modified || link.target || link.download || link.origin !== location.origin) return;
    if (!findRoute(link.pathname)) return;
    event.preventDefault();
    navigate(link.href);
  });
  // A request that was aborted because the reader left is not a failure.
  addEventListener('unhandledrejection', (event) => event.reason?.name === 'AbortError' && event.preventDefault());
  return showPage(false);
}

/**
 * Goes to an address made by `href`.
 * @param {string} url
 */
export function navigate(url, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  return showPage(true);
}

/**
 * Changes the address without drawing the page again.
 * @param {string} url
 */
export function rewriteAddress(url) {
  history.replaceState(null, '', url);
  shownUrl = location.href;
}

/** For a new release. Reloading at once could throw away what is half typed. */
export const reloadAtNextPage = () => void (isOutdated = true);

/** @param {string} title */
export function setTitle(title) {
  pageTitle = title;
  document.title = `${titleCount ? `(${titleCount}) ` : ''}${title} · ${siteName()}`;
}

/**
 * Puts the number of things that wait before every page's title.
 * @param {number} count
 */
export function setTitleCount(count) {
  titleCount = count;
  if (pageTitle) setTitle(pageTitle);
}

/** @param {string} pathname */
function findRoute(pathname) {
  for (const [pattern, load] of Object.entries(routes)) {
    const found = sitePath(pathname)?.match(`^${pattern.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`);
    if (found) return { load, params: { ...found.groups } };
  }
  return null;
}

/** @param {boolean} moveFocus */
async function showPage(moveFocus, attempt = 1) {
  if (isOutdated && moveFocus) return location.reload();
  currentVisit.abort();
  const { signal } = (currentVisit = new AbortController());
  shownUrl = location.href;
  const route = findRoute(location.pathname);
  const ownPage = route && loadPart(route.load).catch(() => null);
  const main = await outlet;
  const standIn = findStandIn();
  const loading = standIn ? loadPart(standIn).catch(() => null) : ownPage;
  main.setAttribute('aria-busy', 'true');
  dispatchEvent(new Event('pagechange'));
  let content;
  const tellOfSilence = () =>
    signal.aborted || fill(main, h('p.page.narrow.empty', { role: 'status' }, t('page.slow')));
  const silence = setTimeout(tellOfSilence, SILENCE_MS);
  try {
    if (!loading) throw new ApiError({ code: 'not_found' });
    const page = await loading;
    stopIfAborted(signal);
    if (!page) {
      await reloadWhenReachable(signal, moveFocus);
      throw new ApiError({ code: 'offline' });
    }
    content = await page.render({ params: route?.params ?? {}, query: new URLSearchParams(location.search), signal });
  } catch (error) {
    if (signal.aborted) return;
    content = errorPage(error);
    if (error instanceof ApiError && error.isTransient) {
      const again = async () => (await loading) && !signal.aborted && showPage(false, attempt + 1);
      setTimeout(again, backoff(attempt + 2));
      addEventListener('online', again, { signal });
    }
  } finally {
    clearTimeout(silence);
  }
  if (signal.aborted) return;
  fill(main, content);
  main.removeAttribute('aria-busy');
  if (!moveFocus) return;
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

/**
 * A browser never asks twice for a module that failed, and the server may have been upgraded. Reloading with no server
 * would leave the browser's own error page.
 * @type {(signal: AbortSignal, atOnce: boolean) => Promise<void>}
 */
async function reloadWhenReachable(signal, atOnce) {
  const answer = await fetch(href('/manifest.webmanifest'), { signal }).catch(() => null);
  if (signal.aborted) return;
  if (!answer?.ok) setTimeout(reloadWhenReachable, backoff(4), signal, true);
  else if (atOnce) {
    location.reload();
    // Nothing more is drawn.
    await new Promise(() => {});
  }
}

/** @param {unknown} error */
function errorPage(error) {
  if (!(error instanceof ApiError)) console.error(error);
  const missing = error instanceof ApiError && error.code === 'not_found';
  const title = t(missing ? 'page.missing' : 'page.failed');
  setTitle(title);
  return h(
    'div.page.narrow.empty',
    h('img', { src: fileUrl('images/icon.svg'), alt: '', width: 96, height: 96 }),
    h('h1', title),
    h('p', error instanceof ApiError && error.code === 'offline' ? t('page.offline') : errorText(error)),
    missing
      ? h('a.button.primary', { href: href('/') }, t('page.home'))
      : h('button.primary', { onclick: () => location.reload() }, t('retry')),
  );
}

/** @type {Map<string, Promise<unknown>>} */
const sheets = new Map(FIRST_STYLES.map((name) => [name, Promise.resolve()]));

/** @param {string} name */
function loadStyles(name) {
  const add = () =>
    new Promise((onload, onerror) => {
      document.head.append(h('link', { rel: 'stylesheet', href: fileUrl(name), onload, onerror }));
    });
  if (!sheets.has(name)) sheets.set(name, add());
  return sheets.get(name);
}

/**
 * Loads a module with the strings and styles that it names.
 * @template {{ strings?: string[], styles?: string[] }} Module
 * @param {() => Promise<Module>} load
 */
export async function loadPart(load) {
  const part = await load();
  await Promise.all([...(part.strings ?? []).map(loadStrings), ...(part.styles ?? []).map(loadStyles)]);
  return part;
}

/**
 * Draws each part at the end of `parent`, in order, as it arrives. One that can't be fetched is left out.
 * @template Context
 * @param {(() => Promise<Part<Context>>)[]} parts
 * @param {HTMLElement} parent
 * @param {Context} context
 */
export function mountParts(parts, parent, context) {
  for (const load of parts) {
    const slot = parent.appendChild(h('div.slot'));
    loadPart(load)
      .then(async (part) => fill(slot, await part.render(context)))
      .catch((error) => error.name === 'AbortError' || console.warn(error));
  }
}
