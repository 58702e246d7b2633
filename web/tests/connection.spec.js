import { PLAIN_HOST } from '../tools/chromium.js';
import { movesOf } from './calls.js';
import {
  GAMES,
  HOSTILE_NAME,
  NETWORK_NOISE,
  expect,
  headline,
  loaded,
  loseAnswer,
  play,
  press,
  scan,
  test,
} from './support.js';

/** Puts a relay in a page's sockets. `cut.up` or `cut.down` silences those now open in that direction. */
async function relay(page) {
  const cut = { up: false, down: false, sent: [] };
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const server = socket.connectToServer();
    cut.up = cut.down = false;
    socket.onMessage((frame) => cut.sent.push(JSON.parse(frame)) && (cut.up || server.send(frame)));
    server.onMessage((frame) => cut.down || socket.send(frame));
  });
  await page.reload();
  await loaded(page);
  await expect(headline(page)).toHaveText('Your turn');
  return cut;
}

test('a move made offline shows at once, and is sent later', async ({ server, startGame }) => {
  const { id, ana, ben } = await startGame({ game: 'kalah' }, { allowed: NETWORK_NOISE });
  await ana.context().setOffline(true);
  await expect(ana.locator('.link-state')).toContainText('No connection');
  await play(ana, '1');
  await expect(headline(ana)).toHaveText('Your move will be sent');
  await expect(ana.locator('[data-chosen]')).toHaveCount(1);
  await expect(ana.locator('[data-move]')).toHaveCount(0);
  expect(await movesOf(server, id)).toEqual([]);
  await ana.context().setOffline(false);
  await expect(headline(ben)).toHaveText('Your turn');
  expect(await movesOf(server, id)).toEqual(['1']);
});

test('a move that was lost outlives a reload, and one whose answer was lost is played once', async ({
  server,
  startGame,
}) => {
  const { id, ana } = await startGame({
    game: 'kalah',
    start: {
      position: {
        pits: [
          [1, 1, 1, 1, 2, 1],
          [4, 4, 4, 4, 4, 4],
        ],
        stores: [0, 0],
      },
      seat: 0,
    },
  });
  await ana.clock.install();
  const cut = await relay(ana);
  cut.up = true;
  await play(ana, '6');
  await expect(headline(ana)).toHaveText('Sending your move…');
  await ana.reload();
  await loaded(ana);
  await expect(ana.locator('.move')).toHaveText(['6']);

  cut.down = true;
  await play(ana, '5');
  await expect.poll(() => movesOf(server, id)).toEqual(['6', '5']);
  await ana.clock.fastForward(9000);
  await expect(ana.locator('.move')).toHaveText(['6', '5']);
  await expect(headline(ana)).toHaveText('Your turn');
  expect(cut.sent.filter(({ move }) => move === '5')).toHaveLength(1);
});

test('a phone that wakes with a dead socket catches up', async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'kalah' });
  await ana.clock.install();
  const cut = await relay(ana);
  await play(ana, '1');
  await expect(headline(ana)).toHaveText('Ben to move');
  cut.up = cut.down = true;
  await play(ben, '3');
  await play(ben, '1');
  await ana.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await ana.clock.fastForward(9000);
  await expect(ana.locator('.move')).toHaveText(['1', '3', '1']);
  await expect(headline(ana)).toHaveText('Your turn');
});

test('a form that is sent again after every answer was lost creates one thing', async ({ server, visit }) => {
  const page = await visit('/', { name: 'Ana', allowed: NETWORK_NOISE });
  const rooms = async () => (await server.api('GET', '/me/rooms', undefined, page.session.token)).rooms.length;
  await page.route('**/api/v1/rooms', loseAnswer, { times: 4 });
  await press(page, 'Get a link to play');
  await expect(page.getByRole('alert').filter({ hasText: /\w/ })).toBeVisible();
  await press(page, 'Get a link to play');
  await expect(page).toHaveURL(/\/r\//);
  expect(await rooms()).toBe(1);

  await page.goBack();
  await press(page, 'Get a link to play');
  await expect(page).toHaveURL(/\/r\//);
  expect(await rooms()).toBe(2);
});

test("a room's first load is under 100 KiB, all from this host, and its second far less", async ({ server, visit }) => {
  const { token } = await server.api('POST', '/guests', {});
  // Kalah has the most to load.
  const room = { game: 'kalah', rules: { swap: 'on' }, seat: 1, clock: { initial_s: 300 } };
  const { id } = await server.api('POST', '/rooms', room, token);
  // What a service worker fetches for a page is not counted as the page's.
  const page = await visit('/learn/watermelon', { locale: 'zh-CN', serviceWorkers: 'block' });
  // Or the last files of that page would be counted.
  await page.goto('about:blank');
  const devtools = await page.context().newCDPSession(page);
  const sizes = [];
  const hosts = new Set();
  await devtools.send('Network.enable');
  await devtools.send('Network.clearBrowserCache');
  devtools.on('Network.loadingFinished', ({ encodedDataLength }) => sizes.push(encodedDataLength));
  const files = new Set();
  page.on('request', (request) => {
    hosts.add(new URL(request.url()).origin);
    files.add(request.url().split('/').pop());
  });
  const load = async (joining) => {
    await page.goto(`${server.url}/r/${id}`);
    if (joining) await page.locator('[data-join]').click();
    await page.locator('[data-move]').first().waitFor();
    await page.locator('.side input').waitFor();
    await page.waitForLoadState('networkidle');
    return sizes.splice(0).reduce((sum, size) => sum + size) / 1024;
  };
  const first = await load(true);
  const second = await load(false);
  console.log(`A room loads ${first.toFixed(1)} KiB at first, and ${second.toFixed(1)} KiB after that`);
  expect(first).toBeLessThan(100);
  expect(second).toBeLessThan(first / 10);
  expect(GAMES.filter((game) => files.has(`${game}.js`))).toEqual(['kalah']);
  expect([...hosts]).toEqual([server.url]);
});

test.describe('under a base path', () => {
  test.use({ flags: '--base-path /games' });

  test('a game is made, copied and played over plain http', async ({ server, visit }) => {
    const home = server.url.replace('127.0.0.1', PLAIN_HOST);
    const host = await visit(home);
    expect(await host.evaluate(() => [isSecureContext, navigator.clipboard, crypto.randomUUID])).toEqual([
      false,
      undefined,
      undefined,
    ]);
    await host.getByRole('radio', { name: 'Sungka' }).click();
    await press(host, 'Get a link to play');
    await press(host, 'Copy link');
    await expect(host.locator('.toast')).toHaveText('Link copied.');
    await expect(host.getByText('this machine only')).toHaveCount(0);
    const link = await host.getByRole('textbox', { name: 'Link' }).inputValue();
    expect(link).toMatch(new RegExp(`^${home}/r/[-0-9a-f]{36}$`));

    const friend = await visit(link);
    await friend.locator('[data-join]').click();
    await Promise.all([play(host, '1'), play(friend, '2')]);
    await expect(host.locator('.move')).toHaveCount(2);
    await host.getByRole('link', { name: 'History' }).click();
    await expect(host).toHaveURL(`${home}/history`);

    const manifest = await (await fetch(`${server.url}/manifest.webmanifest`)).json();
    expect(manifest.start_url).toBe('/games/');
    for (const { src } of manifest.icons) expect((await fetch(new URL(src, server.url))).status).toBe(200);
  });
});

test.describe('with a public address', () => {
  test.use({ flags: '--public-url https://games.example' });

  test('links, QR codes and previews use it, and a preview takes no seat', async ({ server, visit }) => {
    const host = await visit('/', { name: HOSTILE_NAME });
    await press(host, 'Get a link to play');
    const link = await host.getByRole('textbox', { name: 'Link' }).inputValue();
    const { pathname, origin } = new URL(link);
    expect(origin).toBe('https://games.example');
    expect(await scan(host.locator('.qr'))).toBe(link);

    const previewer = await visit(pathname);
    const meta = (name) => previewer.locator(`meta[property="og:${name}"]`).getAttribute('content');
    expect([await meta('title'), await meta('url')]).toEqual([`${HOSTILE_NAME} invites you to play Kalah`, link]);
    const picture = await fetch((await meta('image')).replace(origin, server.url));
    expect(picture.headers.get('content-type')).toBe('image/jpeg');
    await previewer.locator('[data-join]').waitFor();
    expect((await server.api('GET', pathname.replace('/r/', '/rooms/'))).status).toBe('waiting');
  });
});

test('a guest moves to another browser with a code that works once', async ({ startGame, visit }) => {
  const { ana, ben } = await startGame({ game: 'kalah' });
  await press(ana, 'Settings');
  await press(ana, 'Move to another device');
  const link = await ana.getByRole('textbox', { name: 'Link' }).inputValue();
  const code = await ana.locator('p.code').textContent();
  expect(new URL(link).hash).toContain(code);
  const other = await visit(link);
  await press(other, 'Sign in');
  await play(other, '1');
  await expect(headline(ben)).toHaveText('Your turn');

  const late = await visit('/signin', { allowed: NETWORK_NOISE });
  await late.getByRole('textbox', { name: 'Code' }).fill(code.toLowerCase());
  await press(late, 'Sign in');
  await expect(late.getByText('That code is wrong, used or too old.')).toBeVisible();
});
