import { expect, headline, play, sourcesOf, test } from './support.js';

/** Keeps the path of each WebSocket that the page opens, and the kind of each part. */
function record(page) {
  const seen = { sockets: [], parts: [] };
  page.on('websocket', (socket) => {
    seen.sockets.push(new URL(socket.url()).pathname);
    socket.on('framesent', ({ payload }) => {
      const { type, path } = JSON.parse(payload);
      if (type === 'open') seen.parts.push(path.split('/')[1]);
    });
  });
  return seen;
}

test('one socket takes an invited guest from watching to playing, and on to a tournament', async ({
  server,
  visit,
}) => {
  const ana = await server.api('POST', '/guests', { name: 'Ana' });
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', seat: 1 }, ana.token);
  const page = await visit('/learn');
  const seen = record(page);
  await page.goto(`${server.url}/r/${id}`);
  await page.locator('[data-join]').click();
  await play(page, '1');
  await expect(headline(page)).toHaveText('Ana to move');

  const { players } = await server.api('GET', `/matches/${id}`);
  await server.api('POST', '/challenges', { to: players[0].id, game: 'sungka' }, ana.token);
  await expect(page.locator('.inbox-count')).toHaveText('1');

  const settings = { name: 'Cup', game: 'kalah', format: 'swiss', show_up_s: 3600 };
  const cup = await server.api('POST', '/tournaments', settings, ana.token);
  await server.api('POST', `/tournaments/${cup.id}/pupils`, { names: ['Cy', 'Di'] }, ana.token);
  const { games } = await server.api('POST', `/tournaments/${cup.id}/start`, {}, ana.token);
  await page.evaluate((href) => {
    document
      .querySelector('main')
      .appendChild(Object.assign(document.createElement('a'), { href }))
      .click();
  }, `/r/${games[0].id}`);
  await expect(page.getByRole('link', { name: 'Cup' })).toBeVisible();
  await expect(page.getByText('You are watching.')).toBeVisible();
  expect(seen).toEqual({ sockets: ['/api/v1/ws'], parts: ['rooms', 'events', 'rooms', 'tournaments'] });

  await page.reload();
  await expect(page.getByRole('link', { name: 'Cup' })).toBeVisible();
  await expect(page.locator('.inbox-count')).toHaveText('1');
  expect(seen.sockets).toHaveLength(2);
});

test('a part that the server closes comes back alone, and a dead socket is replaced on waking', async ({
  server,
  visit,
}) => {
  const ana = await server.api('POST', '/guests', { name: 'Ana' });
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', seat: 0, bot: 1 }, ana.token);
  const page = await visit('/learn', { session: ana });
  const relays = [];
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const relay = { socket, sent: [], isDead: false };
    const upstream = socket.connectToServer();
    relays.push(relay);
    socket.onMessage((frame) => relay.sent.push(JSON.parse(frame)) && upstream.send(frame));
    upstream.onMessage((frame) => relay.isDead || socket.send(frame));
  });
  await page.clock.install();
  await page.goto(`${server.url}/r/${id}`);
  await expect(headline(page)).toHaveText('Your turn');
  const sent = (type) => relays.flatMap((relay) => relay.sent).filter((frame) => frame.type === type);
  const counts = () => [relays.length, sent('listen').length, sent('join').length];
  await expect.poll(counts).toEqual([1, 1, 1]);

  relays[0].socket.send(JSON.stringify({ type: 'closed', part: sent('listen')[0].part, code: 1013 }));
  await expect.poll(counts).toEqual([1, 2, 1]);
  relays[0].socket.send(JSON.stringify({ type: 'closed', part: sent('join')[0].part, code: 1012 }));
  await expect.poll(counts).toEqual([1, 2, 2]);

  relays[0].isDead = true;
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await page.clock.runFor(2000);
  await expect.poll(() => relays.length).toBe(2);
  await expect
    .poll(() => relays.at(-1).sent.map(({ type }) => type))
    .toEqual(expect.arrayContaining(['listen', 'join']));
});

test('a socket that its page has left never opens again', async ({ visit }) => {
  const page = await visit('/learn');
  const counts = await page.evaluate(
    async (root) => {
      const { Socket } = await import(new URL('lib/socket.js', root));
      const counts = { opened: 0, lost: 0 };
      window.WebSocket = class {
        constructor() {
          counts.opened++;
        }
        close() {}
      };
      const leaving = new AbortController();
      const handlers = { onOpen() {}, onFrame() {}, onLost: () => counts.lost++ };
      const socket = new Socket('/events/ws', handlers, leaving.signal, { isShared: false });
      leaving.abort();
      socket.giveUp();
      socket.wake();
      return counts;
    },
    await sourcesOf(page),
  );
  expect(counts).toEqual({ opened: 1, lost: 0 });
});
