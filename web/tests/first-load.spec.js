import { expect, headline, play, test } from './support.js';

/** The last part of a request's address. */
const nameOf = (request) => new URL(request.url()).pathname.split('/').pop();

test('a guest gets the Join button in three rounds and ten requests, with no answer from a socket', async ({
  server,
  visit,
}) => {
  const { token } = await server.api('POST', '/guests', { name: '<b>"Ana' });
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', rules: { swap: 'on' }, seat: 1 }, token);
  const url = `${server.url}/r/${id}`;
  const html = await (await fetch(url)).text();
  const page = await visit('/about', { locale: 'zh-CN' });
  // Or the last files of that page would be counted. Routing turns the browser's cache off.
  await page.goto('about:blank');
  await page.routeWebSocket(/\/ws$/, () => {});
  // The first round is the HTML, and the second is what that names. The third is asked for before main.js has come.
  const third = ['cookie', 'zh.js'];
  const answered = [];
  let main;
  await page.route('**/*', async (route) => {
    const request = route.request();
    const isNamed = request.url() === url || html.includes(`"${new URL(request.url()).pathname}"`);
    if (!isNamed && !third.includes(nameOf(request))) return;
    if (request.resourceType() !== 'image') answered.push(nameOf(request));
    if (nameOf(request) === 'main.js') main = route;
    else await route.continue();
  });
  await page.goto(url, { waitUntil: 'commit' });
  await expect.poll(() => answered).toEqual(expect.arrayContaining([...third, 'main.js']));
  await main.continue();
  await expect(page.locator('[data-join]')).toBeVisible();
  await expect(page.locator('.cover h2')).toContainText('<b>"Ana');
  expect(answered.length, String(answered)).toBeLessThanOrEqual(10);
});

test('a player’s board needs no answer but the HTML, and a move made on it is played once the socket answers', async ({
  server,
  visit,
}) => {
  const session = await server.api('POST', '/guests', { name: 'Ana' });
  const ben = await server.api('POST', '/guests', { name: 'Ben' });
  const setup = { game: 'kalah', seat: 0, clock: { initial_s: 600 } };
  const { id } = await server.api('POST', '/rooms', setup, session.token);
  await server.api('POST', `/rooms/${id}/join`, undefined, ben.token);
  const page = await visit('/about', { session });
  const silent = [];
  let isSilent = true;
  await page.routeWebSocket(/\/ws$/, (socket) => (isSilent ? silent.push(socket) : socket.connectToServer()));
  await page.route('**/api/v1/**', () => {});
  await page.goto(`${server.url}/r/${id}`);
  await expect(page.locator('.clock')).toHaveText(['10:00', '10:00']);
  await play(page, '1');
  await expect(page.locator('[data-move]')).toHaveCount(0);
  expect((await server.api('GET', `/matches/${id}`)).moves).toEqual([]);

  isSilent = false;
  for (const socket of silent) await socket.close();
  await expect(headline(page)).toHaveText('Ben to move');
  expect((await server.api('GET', `/matches/${id}`)).moves).toEqual([{ seat: 0, move: '1' }]);
});
