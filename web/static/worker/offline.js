// Keeps one whole version of the client, and serves it when the server doesn't answer. It keeps no API answers.
/* global worker */

/** A page that takes longer than this is served from the cache. */
const PAGE_WAIT_MS = 4000;
const FILE_WAIT_MS = 30_000;
/** A page that stays open through a release still loads its own version's files, which the server no longer has. */
const MOST_OLD_VERSIONS = 2;
const PARALLEL_DOWNLOADS = 4;
const STRINGS_FILE = /(\/strings\/(?:.+\/)?)(\w+)\.js$/;

/** The home page's address. That page's HTML starts any page, and is stored last, to mark a cache as whole. */
const home = worker.registration.scope;
/** Sites under other base paths share the origin's caches. */
const cachePrefix = `melonpit ${home} `;

let updates = Promise.resolve();

// A cache belongs to a version of the client, not of this worker, so a new worker can take over at once.
worker.addEventListener('install', () => worker.skipWaiting());
worker.addEventListener('activate', (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener('message', (event) => {
  if (event.data?.type !== 'keep_offline') return;
  // The next page to load asks again, and the download goes on from where it broke off.
  updates = updates.then(() => keepLatest(event.data.language, event.data.folder)).catch(console.warn);
  event.waitUntil(updates);
});

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(home) || request.url.startsWith(`${home}api/`)) return;
  // The cached page is the app's, which refuses to be framed.
  if (request.url.startsWith(`${home}embed/`)) return;
  if (request.url.startsWith(`${home}static/`)) event.respondWith(serveFile(request));
  else if (request.mode === 'navigate') event.respondWith(servePage(request));
});

const ownCaches = async () => (await caches.keys().catch(() => [])).filter((name) => name.startsWith(cachePrefix));

/** @param {string} url */
const cached = (url, cacheName = /** @type {string | undefined} */ (undefined)) =>
  caches.match(url, { cacheName, ignoreVary: true }).catch(() => undefined);

/** @param {Request} request */
async function servePage(request) {
  const fresh = fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_WAIT_MS));
  const answer = await Promise.race([fresh, late]).catch(() => null);
  // A proxy answers 502 to 504 for a server that is down.
  if (answer instanceof Response && answer.status < 502) return answer;
  return (await cached(home)) ?? fresh;
}

/**
 * A file's address names its version, so a page can't get another version's.
 * @param {Request} request
 */
async function serveFile(request) {
  return (await cached(request.url)) ?? fetch(request).catch(() => inKeptLanguage(request.url));
}

/**
 * For a reader who changes language with no connection.
 * @param {string} url
 */
async function inKeptLanguage(url) {
  for (const name of STRINGS_FILE.test(url) ? await ownCaches() : []) {
    const file = await cached(url.replace(STRINGS_FILE, `$1${name.split(' ').pop()}.js`));
    if (file) return file;
  }
  return Response.error();
}

/** @param {string} url */
async function download(url) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), FILE_WAIT_MS);
  const response = await fetch(url, { signal: stop.signal });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

/**
 * Stores the server's version, tells the open pages of it, and drops the versions that none of them can be running.
 * @param {string} language
 * @param {string} askersFolder Where the files of the page that asks are.
 */
async function keepLatest(language, askersFolder) {
  /** @type {{ version: string, files: string[] }} */
  const { version, files } = await (await download(`${home}offline.json`)).json();
  const name = `${cachePrefix}${version} ${language}`;
  const others = (await ownCaches()).filter((other) => other !== name);
  for (const other of others.slice(0, -MOST_OLD_VERSIONS)) if (!(await cached(home, other))) await caches.delete(other);
  const folder = `${home}static/${version}/`;
  if (!(await cached(home, name))) {
    const cache = await caches.open(name);
    const urls = files
      .map((file) => folder + file)
      .filter((url) => (STRINGS_FILE.exec(url)?.[2] ?? language) === language);
    const downloadRest = async () => {
      for (let url; (url = urls.pop());) if (!(await cached(url, name))) await cache.put(url, await download(url));
    };
    await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, downloadRest));
    const page = await download(home);
    if (!(await page.clone().text()).includes(`/static/${version}/`)) throw new Error('The version has changed');
    await cache.put(home, page);
  }
  const pages = await worker.clients.matchAll();
  pages.forEach((page) => page.postMessage({ type: 'latest', folder }));
  const mayBeInUse = pages.length > 1 || askersFolder !== folder;
  for (const other of others)
    await (mayBeInUse ? (await caches.open(other)).delete(home, { ignoreVary: true }) : caches.delete(other));
}
