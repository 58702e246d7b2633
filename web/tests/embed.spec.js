import { once } from 'node:events';
import { createServer } from 'node:http';
import { HOSTILE_NAME, NETWORK_NOISE, PHONE, expect, expectAccessible, headline, press, test } from './support.js';

test.use({ flags: '--base-path /games', serviceWorkers: 'allow' });

/** Runs in every frame, and notes each use of what could tell who the reader is. */
function noteIdentityUses() {
  window.uses = [];
  if (window === window.top) return;
  for (const name of ['localStorage', 'sessionStorage', 'indexedDB', 'caches'])
    Object.defineProperty(window, name, { get: () => window.uses.push(name) });
  Object.defineProperty(document, 'cookie', { get: () => window.uses.push('cookie') });
  Object.defineProperty(navigator, 'serviceWorker', { get: () => window.uses.push('serviceWorker') });
}

/** What reaches beyond the frame's edges. */
const spilled = (frame) =>
  frame.evaluate(() =>
    [...document.querySelectorAll('.plate, .frame, .status, .actions a, .stepper > *')]
      .filter((element) => {
        const { left, top, right, bottom, height } = element.getBoundingClientRect();
        return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || height < 20;
      })
      .map((element) => element.outerHTML.slice(0, 60)),
  );

test('a club’s page shows a game from before its start to its replay, and no other page', async ({ server, visit }) => {
  const ana = await server.api('POST', '/guests', { name: 'Ana' });
  const rival = await server.api('POST', '/guests', { name: HOSTILE_NAME });
  const setup = { game: 'kalah', seat: 0, clock: { initial_s: 3600 } };
  const { id } = await server.api('POST', '/rooms', setup, ana.token);
  const command = (player, body) => server.api('POST', `/rooms/${id}/commands`, body, player.token);
  let html = `
    <iframe name="plain" src="${server.url}/embed/${id}" width="280" height="320"></iframe>
    <iframe name="sandboxed" src="${server.url}/embed/${id}?lang=zh&side=1&theme=dark" sandbox="allow-scripts"></iframe>`;
  const club = createServer((_, response) =>
    response.setHeader('content-type', 'text/html; charset=utf-8').end(`<!doctype html><body style="margin:0">${html}`),
  );
  await once(club.listen(0, '127.0.0.1'), 'listening');
  try {
    // The reader is a player, whose browser has a token and the service worker for this site.
    const allowed = new RegExp(`${NETWORK_NOISE.source}|frame-ancestors`);
    const app = await visit(`/embed/${id}`, { ...PHONE, session: ana, allowed });
    // A page of the app would also download the whole offline copy.
    await app.goto(`${server.url}/healthz`);
    await app.evaluate(() => navigator.serviceWorker.register('worker.js').then(() => {}));
    await app.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const page = await app.context().newPage();
    const errors = [];
    const byWorker = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (line) => line.type() === 'error' && !allowed.test(line.text()) && errors.push(line.text()));
    page.on('response', (answer) => answer.fromServiceWorker() && byWorker.push(answer.url()));
    await page.addInitScript(noteIdentityUses);
    const clubUrl = `http://127.0.0.1:${club.address().port}/`;
    await page.goto(clubUrl);
    const plain = page.frame('plain');
    const sandboxed = page.frame('sandboxed');
    await expect(plain.locator('main')).toHaveText(/This game has not started yet/);
    await expect(sandboxed.locator('main')).toHaveText(/本局尚未开始/);
    await expect(plain.locator('a')).toHaveCount(0);

    await server.api('POST', `/rooms/${id}/join`, undefined, rival.token);
    await expect(plain.locator('.plate .name')).toHaveText(['Ana', HOSTILE_NAME]);
    await expect(sandboxed.locator('.plate[data-end=near] .name')).toHaveText(HOSTILE_NAME);
    await expect(plain.getByRole('timer')).toHaveText(['1:00:00', '1:00:00']);
    await expect(plain.locator('[data-move]')).toHaveCount(0);
    await command(ana, { type: 'move', turn: 0, move: '3' });
    await expect(sandboxed.locator('.plate .score')).toHaveText([/1$/, /0$/]);

    await server.stop();
    await expect(plain.locator('.lost')).toHaveText('Connecting…');
    await server.start();
    await command(ana, { type: 'move', turn: 1, move: '6' });
    await command(rival, { type: 'resign' });
    await expect(headline(plain)).toHaveText('Ana wins', { timeout: 30_000 });
    await expect(plain.locator('.lost')).toBeEmpty();
    await expect(plain.getByRole('slider')).toHaveValue('2');
    await expect(sandboxed.getByRole('slider')).toHaveValue('2', { timeout: 30_000 });
    await plain.locator('.stage').click();
    await page.keyboard.press('ArrowLeft');
    await expect(plain.locator('.plate .score')).toHaveText([/1$/, /0$/]);
    await expect(plain.getByRole('link')).toHaveAttribute('href', `/games/m/${id}?ply=1`);
    for (const frame of [plain, sandboxed]) {
      expect(await spilled(frame)).toEqual([]);
      expect(await frame.evaluate(() => window.uses)).toEqual([]);
      await expectAccessible(frame);
    }
    expect(byWorker).toEqual([]);

    await app.goto(`${server.url}/m/${id}?ply=1`);
    await press(app, 'Embed');
    const picture = app.getByRole('img', { name: /the board at move 1$/ });
    await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(1200);
    await expectAccessible(app);
    html = await app.getByLabel('HTML for your own page').inputValue();
    html += `<iframe name="app" src="${server.url}/m/${id}"></iframe>`;
    await page.goto(clubUrl);
    await expect(page.getByTitle(`Ana – ${HOSTILE_NAME} · Kalah`).contentFrame().getByRole('slider')).toHaveValue('1');
    expect(page.frames().map((frame) => frame.url())).toContain('chrome-error://chromewebdata/');
    expect(errors).toEqual([]);
  } finally {
    club.close();
    club.closeAllConnections();
  }
});
