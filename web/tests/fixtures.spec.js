import { guests } from './calls.js';
import { PHONE, expect, expectAccessible, loaded, press, test } from './support.js';

test.use({ flags: '--base-path /games' });

test('a fixture is joined or declined by its players alone, and a challenge can be public', async ({
  server,
  visit,
}) => {
  const [league, first, second] = await guests(server, 'League', 'Ana', 'Ben');
  const reserved = [first.player.id, second.player.id];
  const open = async (clock) =>
    (await server.api('POST', '/rooms', { game: 'kalah', reserved, clock }, league.token)).id;
  const room = await open({ initial_s: 3600 });
  const other = await visit(`/r/${room}`, PHONE);
  await expect(other.locator('.cover')).toContainText('The seats are reserved.');
  await expect(other.locator('[data-join]')).toHaveCount(0);

  const ana = await visit(`/p/${second.player.id}`, { session: first, ...PHONE });
  await press(ana, 'Challenge');
  await ana.getByLabel('Public').check();
  await press(ana, 'Offer this game');
  await expect(ana.getByText('Waiting for Ben').first()).toBeVisible();
  const { challenges } = await server.api('GET', '/challenges', undefined, second.token);
  expect(challenges.find(({ fixture }) => !fixture).public).toBe(true);

  await ana.getByRole('button', { name: /^Inbox/ }).click();
  await expect(ana.getByRole('dialog')).toContainText('League has set you a game against Ben');
  await ana.getByRole('link', { name: 'Go to the game' }).click();
  await expect(ana.locator('[data-join]')).toBeInViewport();
  await expect(other.getByText('Is this your game?')).toBeVisible();
  await expect(ana.getByText('Is this your game?')).toBeHidden();
  await expectAccessible(ana);
  await ana.locator('[data-join]').click();
  await expect(ana.locator('.cover')).toContainText('You have joined. This game is timed');
  await expect(other.locator('.cover')).toContainText('Ana has joined.');
  await expect(other.locator('.plate .name')).toHaveText(['Ana', 'Ben']);
  await ana.locator('.brand').click();
  await ana
    .locator('.mine')
    .getByRole('link', { name: /Ana.*Ben/ })
    .click();
  await server.api('POST', `/rooms/${room}/join`, undefined, second.token);
  await expect(ana.locator('[data-move]')).toHaveCount(6);
  await expect(other.locator('.cover')).toBeHidden();

  const declined = await open();
  await ana.goto(`${server.url}/r/${declined}`);
  await loaded(ana);
  await press(ana, 'Decline');
  await ana.getByRole('dialog').getByRole('button', { name: 'Decline' }).click();
  await expect(ana.locator('.cover')).toContainText('Ana declined this game.');

  const dismissed = await open();
  const status = async () => (await server.api('GET', `/fixtures/${dismissed}`)).status;
  const question = ana.getByRole('dialog', { name: 'Call this game off?' });
  await ana.getByRole('button', { name: /^Inbox/ }).click();
  // The inbox may still show the fixture before.
  const links = ana.getByRole('link', { name: 'Go to the game' });
  await expect
    .poll(() => links.evaluateAll((all) => all.map(({ pathname }) => pathname)))
    .toEqual([`/games/r/${dismissed}`]);
  await press(ana, 'Decline');
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(await status()).toBe('waiting');
  await press(ana, 'Decline');
  await question.getByRole('button', { name: 'Decline' }).click();
  await expect.poll(status).toBe('declined');
});
