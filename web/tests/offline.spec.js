import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { command, movesOf, startSlowGames } from './calls.js';
import {
  NETWORK_NOISE,
  PHONE,
  expect,
  expectAccessible,
  headline,
  loaded,
  play,
  setHidden,
  sourcesOf,
  test,
} from './support.js';

const OPTIONS = { ...PHONE, allowed: NETWORK_NOISE };

test.use({ serviceWorkers: 'allow' });

/** The addresses in each cache that is whole. */
const keptFiles = (page) =>
  page.evaluate(async () => {
    const all = (await caches.keys()).map(async (name) =>
      (await (await caches.open(name)).keys()).map(({ url }) => url),
    );
    return (await Promise.all(all)).filter((urls) => urls.some((url) => url.endsWith('/')));
  });
const keptTurn = (page, id) =>
  page.evaluate((id) => {
    const key = Object.keys(localStorage).find((key) => key.endsWith(`/room/${id}`));
    return key ? JSON.parse(localStorage[key]).value.state.turn : null;
  }, id);

test.describe('under a base path', () => {
  test.use({ flags: '--base-path /games' });

  test('with no server the app opens, shows a game that was never opened, and takes a move', async ({
    server,
    visit,
  }) => {
    const { ana, ben, ids } = await startSlowGames(server, 1);
    const [id] = ids;
    await command(server, id, ana, { type: 'move', turn: 2, move: '6' });
    const stranger = await visit('/', OPTIONS);
    const page = await visit('/', { session: ana, ...OPTIONS });
    await expect.poll(() => keptTurn(page, id)).toBe(3);
    await command(server, id, ben, { type: 'move', turn: 3, move: '6' });
    await expect.poll(() => keptTurn(page, id)).toBe(4);
    await expect.poll(() => keptFiles(page)).toHaveLength(1);
    expect((await keptFiles(page))[0].filter((url) => /\/api\/|\/zh\.js$/.test(url))).toEqual([]);
    expect(await stranger.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
    await stranger.close();

    await server.stop();
    await (await page.context().newCDPSession(page)).send('Network.clearBrowserCache');
    await page.reload();
    await page.locator('.mine').getByRole('link', { name: 'Your turn' }).click();
    await expect(page.getByText('As last seen')).toBeInViewport();
    await expect(page.locator('.status').getByText('Move by')).toBeInViewport();
    await expect(page.locator('.move')).toHaveText(['1', '1', '6', '6']);
    await expect(page.locator('.clock:visible')).toHaveCount(0);
    await expectAccessible(page);
    await play(page, '2');
    await page.reload();
    await expect(headline(page)).toHaveText('Your move will be sent');

    await page.goto(`${server.url}/leaderboard`);
    await expect(page.getByText('This page needs a connection.')).toBeVisible();
    await server.start();
    await expect(page.getByRole('heading', { name: 'Leaderboard' })).toBeVisible();
    await expect.poll(() => movesOf(server, id)).toEqual(['1', '1', '6', '6', '2']);
    await expect.poll(() => keptTurn(page, id)).toBe(5);

    await page.evaluate(
      async (root) => {
        const { session } = await import(new URL('lib/storage.js', root));
        (await import(new URL('lib/session.js', root))).dropToken(session.get().token);
      },
      await sourcesOf(page),
    );
    expect(await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('/seen/')))).toEqual([]);
  });
});

/** Stands before the server. With `release` set, it gives the client's files that version. */
async function startProxy(server) {
  const { version } = await (await fetch(`${server.url}/offline.json`)).json();
  const proxy = { release: version, version };
  const listener = createServer((asked, answer) => {
    const headers = { ...asked.headers, 'accept-encoding': 'identity' };
    // A real release changes the ETag, which this one can't.
    delete headers['if-none-match'];
    const options = { method: asked.method, headers };
    const forwarded = request(server.url + asked.url.replace(proxy.release, version), options, async (reply) => {
      const body = Buffer.concat(await reply.toArray()).toString('latin1');
      answer.writeHead(reply.statusCode, reply.headers).end(body.replaceAll(version, proxy.release), 'latin1');
    });
    asked.pipe(forwarded.on('error', () => answer.writeHead(502).end()));
  });
  listener.on('upgrade', (asked, socket) => {
    const upstream = connect(new URL(server.url).port, '127.0.0.1');
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${asked.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    pipeline(socket, upstream, socket, () => {});
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const close = () => listener.close().closeAllConnections();
  return Object.assign(proxy, { url: `http://127.0.0.1:${listener.address().port}`, close });
}

test('a new release shows at once and replaces the old one, and a link that hangs opens it', async ({
  server,
  visit,
}) => {
  const { ana, ids } = await startSlowGames(server, 1);
  const proxy = await startProxy(server);
  const versionsIn = (urls) => [...new Set(urls.flatMap((url) => /\/static\/(\w+)\//.exec(url)?.[1] ?? []))];
  const versionsKept = async () => (await keptFiles(page)).map(versionsIn);
  const versionsLoaded = async () =>
    versionsIn(await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name)));

  const page = await visit(proxy.url, OPTIONS);
  await page.evaluate((session) => localStorage.setItem('melonpit/session', JSON.stringify(session)), ana);
  await page.reload();
  await expect.poll(versionsKept).toEqual([[proxy.version]]);

  // An app that comes back from the background keeps its own files until its next page.
  proxy.release = 'aaaaaaaaaa';
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect.poll(versionsKept).toEqual([[proxy.release]]);
  await page.context().setOffline(true);
  await page.getByRole('button', { name: 'Settings' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  await page.context().setOffline(false);
  await Promise.all([page.waitForEvent('load'), page.locator('.mine').getByRole('link').click()]);
  expect(await versionsLoaded()).toEqual([proxy.release]);

  proxy.release = '0123456789';
  await page.goto(proxy.url);
  await loaded(page);
  expect(await versionsLoaded()).toEqual([proxy.release]);
  await expect.poll(versionsKept).toEqual([[proxy.release]]);

  server.signal('SIGSTOP');
  await page.goto(`${proxy.url}/r/${ids[0]}`);
  await expect(page.getByText('As last seen')).toBeVisible();
  expect(await versionsLoaded()).toEqual([proxy.release]);
  await play(page, '6');
  server.signal('SIGCONT');
  await expect.poll(() => movesOf(server, ids[0])).toEqual(['1', '1', '6']);
  await expect(page.getByText('As last seen')).toHaveCount(0);
  await page.close();
  proxy.close();
});

test("a slow game's socket closes while its page is hidden, and the tab still shows a turn", async ({
  server,
  visit,
}) => {
  const { ana, ben, ids } = await startSlowGames(server, 1);
  const [id] = ids;
  const [mover, hidden] = await Promise.all([ana, ben].map((session) => visit(`/r/${id}`, { session })));
  const away = mover.getByRole('img', { name: 'Not connected' });
  await expect(mover.getByRole('img', { name: 'Connected', exact: true })).toHaveCount(2);
  await setHidden(hidden, true);
  await expect(away).toHaveCount(1);
  await play(mover, '6');
  await expect(hidden).toHaveTitle(/Your turn/);
  await expect(away).toHaveCount(1);
  await setHidden(hidden, false);
  await expect(away).toHaveCount(0);
});
