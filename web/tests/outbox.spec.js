import { command, movesOf, startSlowGames, stateOf } from './calls.js';
import {
  NETWORK_NOISE,
  PHONE,
  expect,
  expectAccessible,
  goTo,
  headline,
  loaded,
  play,
  press,
  resign,
  tellOfStorage,
  test,
} from './support.js';

const OPTIONS = { ...PHONE, allowed: NETWORK_NOISE };
const storedEntries = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('/outbox/')));
const refusal = (page) => page.locator('.refusal');

test('what is pressed offline in several tabs is sent in order, from any page, as its own player', async ({
  server,
  visit,
}) => {
  const { ana, ben, ids } = await startSlowGames(server, 2);
  const first = await visit(`/r/${ids[0]}`, { session: ana, ...OPTIONS });
  const context = first.context();
  const second = await context.newPage();
  await second.goto(`${server.url}/r/${ids[1]}`);
  await loaded(second);
  for (const page of [first, second]) await expect(headline(page)).toHaveText('Your turn');
  await context.setOffline(true);
  await play(first, '6');
  await press(first, 'Offer a draw');
  await expect(first.getByText('Your offer will be sent.')).toBeInViewport();
  await resign(second);
  await expect(second.getByText('Your resignation will be sent.')).toBeInViewport();
  await expect(second.locator('[data-move]')).toHaveCount(0);
  await second.close();

  // Ben has the other seat in both games.
  const signIn = async (session) => {
    await first.evaluate((session) => (localStorage['melonpit/session'] = JSON.stringify(session)), session);
    await tellOfStorage(first, 'melonpit/session');
  };
  await signIn(ben);
  await context.setOffline(false);
  await goTo(first, '/history');
  await expect.poll(() => storedEntries(first)).toEqual([]);
  expect(await movesOf(server, ids[0])).toEqual(['1', '1', '6']);
  expect((await stateOf(server, ids[0])).offers).toEqual([{ kind: 'draw', seat: 0 }]);
  expect((await stateOf(server, ids[1])).result).toEqual({ winner: 1, reason: 'resignation' });
});

test('an old acceptance is not applied to a new offer, and its refusal stays until dismissed', async ({
  server,
  visit,
}) => {
  const { ana, ben, ids } = await startSlowGames(server, 1);
  const [id] = ids;
  await command(server, id, ben, { type: 'offer', kind: 'draw' });
  const page = await visit(`/r/${id}`, { session: ana, ...OPTIONS });
  await page.getByRole('button', { name: 'Accept' }).waitFor();
  await page.context().setOffline(true);
  await press(page, 'Accept');
  await expect(page.getByText('Your answer will be sent.')).toBeVisible();
  await page.goto('about:blank');
  await command(server, id, ana, { type: 'move', turn: 2, move: '6' });
  await command(server, id, ben, { type: 'offer', kind: 'draw' });
  await page.context().setOffline(false);

  const words = 'Your acceptance of an offer in Kalah against Ben had no effect. The board changed before it arrived.';
  await page.goto(`${server.url}/history`);
  await expect(refusal(page).getByRole('link')).toHaveText(words);
  await refusal(page).getByRole('link').click();
  await page.getByRole('button', { name: 'Accept' }).waitFor();
  await expect(refusal(page).getByRole('link')).toBeInViewport();
  await expectAccessible(page);
  expect((await stateOf(server, id)).result).toBeNull();
  await refusal(page).getByRole('button').click();
  await expect(refusal(page)).toBeEmpty();
  expect(await storedEntries(page)).toEqual([]);
});

test('commands whose answers were lost are not reported as refused', async ({ server, visit }) => {
  const { ana, ben, ids } = await startSlowGames(server, 3);
  const page = await visit('/history', { session: ana, ...OPTIONS });
  let isDeaf = false;
  await page.routeWebSocket(/\/ws$/, (socket) => {
    socket.connectToServer().onMessage((frame) => isDeaf || socket.send(frame));
  });
  // The sender would settle each entry before the game has moved on.
  await page.route('**/api/v1/rooms/*', (route) => route.abort());
  const presses = [() => play(page, '6'), () => press(page, 'Offer a draw'), () => resign(page)];
  for (const [at, id] of ids.entries()) {
    isDeaf = false;
    await goTo(page, `/r/${id}`);
    await expect(headline(page)).toHaveText('Your turn');
    const { seq } = await stateOf(server, id);
    isDeaf = true;
    await presses[at]();
    await expect.poll(async () => (await stateOf(server, id)).seq).toBe(seq + 1);
  }
  await command(server, ids[0], ben, { type: 'move', turn: 3, move: '6' });
  await command(server, ids[1], ben, { type: 'decline', kind: 'draw' });
  expect(await storedEntries(page)).toHaveLength(3);

  isDeaf = false;
  await page.unrouteAll();
  await goTo(page, `/r/${ids[0]}`);
  await expect.poll(() => storedEntries(page)).toEqual([]);
  expect(await movesOf(server, ids[0])).toHaveLength(4);
  expect((await stateOf(server, ids[1])).offers).toBeUndefined();
});

test('a move that the first release stored is sent, unless its position has gone', async ({ server, visit }) => {
  const { ana, ids } = await startSlowGames(server, 2);
  const page = await visit('/history', { session: ana, ...OPTIONS });
  const store = async (room, position) => {
    const move = JSON.stringify({ room, seat: 0, turn: 2, move: '6', position: JSON.stringify(position) });
    await page.evaluate((move) => localStorage.setItem('melonpit/move', move), move);
    await page.reload();
  };
  const { position } = await stateOf(server, ids[0]);
  await store(ids[0], position);
  await expect.poll(() => movesOf(server, ids[0])).toEqual(['1', '1', '6']);
  await store(ids[1], { ...position, stores: [9, 9] });
  await expect(refusal(page)).toContainText('Your move in Kalah against Ben was not played.');
  expect(await movesOf(server, ids[1])).toEqual(['1', '1']);
});

test('a move outlasts a sign-out from elsewhere, and is sent once its player is back', async ({ server, visit }) => {
  const { ana, ids } = await startSlowGames(server, 1);
  const page = await visit(`/r/${ids[0]}`, { session: ana, ...OPTIONS });
  await expect(headline(page)).toHaveText('Your turn');
  await page.context().setOffline(true);
  await play(page, '6');
  await page.goto('about:blank');
  await server.api('POST', '/accounts', { name: 'Ana', password: 'correct horse' }, ana.token);
  await page.context().setOffline(false);
  await page.goto(`${server.url}/account`);
  await expect(page.getByText('Has moves that are sent only after signing in again.')).toBeVisible();
  const form = page.locator('form', { has: page.getByRole('button', { name: 'Sign in', exact: true }) });
  await form.getByLabel('Name', { exact: true }).fill('Ana');
  await form.getByLabel('Password', { exact: true }).fill('correct horse');
  await page.keyboard.press('Enter');
  await expect.poll(() => movesOf(server, ids[0])).toEqual(['1', '1', '6']);
});
