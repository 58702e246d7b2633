import { guests, startRoom } from './calls.js';
import {
  NETWORK_NOISE,
  PHONE,
  card,
  expect,
  expectAccessible,
  goTo,
  headline,
  play,
  press,
  setHidden,
  test,
} from './support.js';

const count = (page) => page.locator('.inbox-count');
const openInbox = (page) => page.getByRole('button', { name: /^Inbox/ }).click();

async function act(server, room, { token }, ...commands) {
  for (const command of commands) await server.api('POST', `/rooms/${room}/commands`, command, token);
}

test('one inbox holds turns, challenges, offers and a search, and leads from game to game', async ({
  server,
  visit,
}) => {
  const [ana, ben, cy] = await guests(server, 'Ana', 'Ben', 'Cy');
  const later = await startRoom(server, ana, ben, { clock: { days_per_move: 3 } });
  const sooner = await startRoom(server, ana, cy, { clock: { days_per_move: 1 } });
  const over = await startRoom(server, ben, ana);
  const page = await visit('/learn', { session: ana, ...PHONE, allowed: NETWORK_NOISE });
  await page.evaluate(() => (navigator.setAppBadge = async (count) => (window.badge = count)));
  await expect(count(page)).toHaveText('2');

  await act(server, over, ben, { type: 'resign' }, { type: 'offer', kind: 'rematch' });
  await server.api('POST', '/challenges', { to: ana.player.id, game: 'sungka' }, cy.token);
  await server.api('POST', '/seeks', { game: 'watermelon' }, ana.token);
  await expect(page).toHaveTitle(/^\(5\) /);
  expect(await page.evaluate(() => window.badge)).toBe(5);
  await expectAccessible(page);
  await openInbox(page);
  await expect(card(page, 'Your turn').getByRole('link')).toHaveText([/^Cy.*24 hours left$/, /^Ben.*3 days left$/]);
  await expect(card(page, 'Offers')).toContainText('Ben wants a rematch.');
  await expectAccessible(page);
  await card(page, 'Quick pairing').getByRole('button', { name: 'Cancel' }).click();
  await expect(count(page)).toHaveText('4');

  // A challenge can be accepted during a game, and doesn't take the reader from it.
  await card(page, 'Your turn').getByRole('link').first().click();
  await expect(count(page)).toHaveText('3');
  await page.locator('[data-move]').first().waitFor();
  await openInbox(page);
  await press(page, 'Accept');
  await expect(page.getByText('Your game with Cy has begun.')).toBeVisible();
  expect(page.url()).toContain(sooner);
  await press(page, 'Close');
  const next = page.getByRole('link', { name: 'Next game' });
  await expect(next).toBeHidden();
  await play(page, '1');
  await expect(next).toBeInViewport({ ratio: 1 });
  await next.click();
  await expect(page).toHaveURL(new RegExp(later));

  // A move that waits is no turn, and what changes while the connection is down is right once it is back.
  await goTo(page, '/');
  const badges = page.locator('.mine .badge');
  await expect(badges).toHaveText(['Your turn', 'Your turn', 'Their turn']);
  await openInbox(page);
  await card(page, 'Your turn').getByRole('link', { name: /^Ben/ }).click();
  await page.locator('[data-move]').first().waitFor();
  await page.context().setOffline(true);
  await play(page, '1');
  await page.locator('.brand').click();
  await expect(badges).toHaveText(['Your turn', 'Their turn', 'To be sent']);
  await openInbox(page);
  await expect(card(page, 'Waiting to be sent')).toContainText('Your move in Kalah against Ben');
  await act(server, later, ben, { type: 'abort' });
  await page.context().setOffline(false);
  await expect(badges).toHaveText(['Your turn', 'Ended', 'Their turn']);
  await expect(card(page, 'Not accepted')).toContainText('was not played');
  await expect(count(page)).toHaveText('4');
  await card(page, 'Not accepted').getByRole('button', { name: 'Dismiss' }).click();
  await expect(count(page)).toHaveText('3');
});

test('only a live game that the reader waits for takes them off the page', async ({ server, visit }) => {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const page = await visit('/account', { session: ana });
  const challengeIsAccepted = async (clock) => {
    const { id } = await server.api('POST', '/challenges', { to: ben.player.id, game: 'kalah', clock }, ana.token);
    await openInbox(page);
    await expect(card(page, 'Your challenges')).toContainText('Waiting for Ben');
    await press(page, 'Close');
    await page.locator('.toast').evaluateAll((toasts) => toasts.forEach((toast) => toast.remove()));
    return (await server.api('POST', `/challenges/${id}/accept`, {}, ben.token)).room;
  };
  const box = page.getByLabel('Password', { exact: true }).first();
  for (const [clock, typed] of [
    [{ days_per_move: 1 }, ''],
    [null, ''],
    [{ initial_s: 600 }, 'half typed'],
  ]) {
    await box.fill(typed);
    await challengeIsAccepted(clock);
    await expect(page.getByText('Your game with Ben has begun.')).toBeVisible();
    await expect(box).toHaveValue(typed);
  }
  await box.fill('');
  await expect(page).toHaveURL(new RegExp(await challengeIsAccepted({ initial_s: 600 })));
});

test('past opponents are one press from the same game, and the home page opens with no server', async ({
  server,
  visit,
}) => {
  const [ana, ben, namesake] = await guests(server, 'Ana', 'Ben', 'Ben');
  await act(server, await startRoom(server, ana, namesake), ana, { type: 'resign' });
  await act(server, await startRoom(server, ana, ben, { game: 'sungka', clock: { days_per_move: 3 } }), ben, {
    type: 'resign',
  });
  await startRoom(server, ana, namesake);
  const page = await visit('/', { session: ana, ...PHONE, allowed: NETWORK_NOISE });
  await expect(count(page)).toHaveText('1');
  const rows = card(page, 'People you have played').getByRole('listitem');
  await expect(rows).toContainText([
    `Ben #${ben.player.id.slice(-4)} Won 1 · Drawn 0 · Lost 0`,
    `Ben #${namesake.player.id.slice(-4)} Won 0 · Drawn 0 · Lost 1`,
  ]);
  const made = [];
  page.on('request', (request) => request.method() === 'POST' && made.push(request.url()));
  await rows.first().getByRole('button', { name: 'Play again' }).dblclick();
  await expect(rows.first()).toContainText('Challenged');
  await expectAccessible(page);
  const { challenges } = await server.api('GET', '/challenges', undefined, ben.token);
  expect(challenges).toMatchObject([{ game: 'sungka', clock: { days_per_move: 3 } }]);
  expect(made.filter((url) => url.endsWith('/challenges'))).toHaveLength(1);

  await page.route('**/api/v1/**', (route) => route.abort());
  await page.routeWebSocket(/\/ws$/, (socket) => socket.close());
  await page.reload();
  await expect(page.locator('.mine .badge')).toHaveText(['Your turn']);
  await expect(rows).toHaveCount(2);
  await expect(page.getByRole('button', { name: 'Get a link to play' })).toBeVisible();
  await expect(count(page)).toHaveText('1');
});

test('unread chat has a cue, is read on every device, and is never sent as somebody else', async ({
  server,
  visit,
}) => {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const id = await startRoom(server, ben, ana);
  const say = (text) => server.api('POST', `/rooms/${id}/chat`, { text }, ben.token);
  const phone = await visit(`/r/${id}`, { session: ana, ...PHONE, allowed: NETWORK_NOISE });
  const laptop = await visit('/learn', { session: ana, allowed: NETWORK_NOISE });
  await say('Kumusta');
  await say('Your move soon');
  await expect(count(laptop)).toHaveText('1');
  const cue = phone.getByRole('button', { name: '2 messages' });
  await expect(cue).toBeInViewport({ ratio: 1 });
  await cue.click();
  await expect(phone.getByText('Your move soon')).toBeInViewport();
  await expect(count(laptop)).toHaveText('');

  const lines = phone.locator('.chat-log p');
  await lines.first().getByRole('button').click();
  await press(phone, 'Mute');
  await expect(lines).toHaveCount(0);
  await press(phone, 'Unmute');
  await expect(lines).toHaveCount(2);
  await say('Hello again');
  await expect(lines).toHaveCount(3);

  await phone.getByLabel('Message').fill('Still here');
  const { devices } = await server.api('GET', '/me/devices', undefined, ana.token);
  await server.api('DELETE', `/me/devices/${devices[0].id}`, undefined, ana.token);
  await press(phone, 'Send');
  await expect(card(phone, 'Chat').getByRole('alert')).not.toBeEmpty();
  await expect(phone.getByLabel('Message')).toHaveValue('Still here');
  expect((await server.api('GET', `/rooms/${id}/chat`)).lines).toEqual([]);
});

test('a game that ends while its player is away is listed until they look', async ({ server, visit }) => {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const room = await startRoom(server, ben, ana);
  const page = await visit('/', { session: ana, ...PHONE });
  await expect(page.locator('.mine')).toContainText('Their turn');
  await page.goto('about:blank');
  await server.api('POST', `/rooms/${room}/commands`, { type: 'resign' }, ben.token);
  await server.api('PATCH', '/me', { name: 'Carlo' }, ben.token);
  await page.goto(server.url);
  await expect(count(page)).toHaveText('1');
  await expect(page.locator('.mine')).toContainText('Carlo');
  await page.locator('.mine').getByRole('link', { name: 'Ended' }).click();
  await expect(page.locator('.status strong')).toHaveText('You win!');
  await expect(count(page)).toBeEmpty();
});

test('the inbox skips the moves of a live game on the screen, and is right once it is out of sight', async ({
  server,
  visit,
}) => {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const id = await startRoom(server, ben, ana, { clock: { initial_s: 600 } });
  const page = await visit('/learn', { session: ana, ...PHONE, allowed: NETWORK_NOISE });
  const skipped = [];
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => {
      const { type, room } = JSON.parse(payload);
      if (type === 'skip_moves') skipped.push(room);
    }),
  );
  await goTo(page, '/');
  await page.locator('.mine a').click();
  await expect(page.getByText('Next game')).toBeAttached();
  await expect.poll(() => skipped.at(-1)).toBe(id);
  await act(server, id, ben, { type: 'move', turn: 0, move: '1' });
  await expect(headline(page)).toHaveText('Your turn');
  await setHidden(page, true);
  await expect(page).toHaveTitle(/^\(1\) /);
  await setHidden(page, false);
  await expect(count(page)).toBeEmpty();
  await expect.poll(() => skipped.at(-1)).toBe(id);

  await play(page, '1');
  await expect(headline(page)).toHaveText('Ben to move');
  // The frame that tells of chat still has the earlier turn.
  await server.api('POST', `/rooms/${id}/chat`, { text: 'Hm' }, ben.token);
  await expect(count(page)).toHaveText('1');
  await page.context().setOffline(true);
  await page.locator('.brand').click();
  await expect(page.locator('.mine .badge')).toHaveText(['Their turn']);
  await expect(count(page)).toHaveText('1');
  await page.context().setOffline(false);
  await act(server, id, ben, { type: 'move', turn: 2, move: '3' });
  await expect(page.locator('.mine .badge')).toHaveText(['Your turn']);
  await expect(count(page)).toHaveText('2');

  await page.locator('.mine a').click();
  await expect(headline(page)).toHaveText('Your turn');
  await setHidden(page, true);
  await act(server, id, ben, { type: 'resign' });
  await expect(page).toHaveTitle(/● Game over/);
  await setHidden(page, false);
  await expect(page).not.toHaveTitle(/Game over/);
});
