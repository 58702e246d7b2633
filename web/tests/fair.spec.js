import { PHONE, expect, expectAccessible, loaded, press, test } from './support.js';

test.use({ flags: '--base-path /games' });

test('rated Kalah gets a fair start, and the room says why it is uneven and unrated', async ({ server, visit }) => {
  const session = await server.api('POST', '/accounts', { name: 'Ana', password: 'correct horse' });
  const bot = await server.api('POST', '/me/bots', { name: 'Sower' }, session.token);
  const ana = await visit('/', { session, ...PHONE });
  const fair = ana.getByLabel('Fair start', { exact: true });
  await ana.getByText('Rules and more').click();
  await expect(fair).not.toBeChecked();
  await ana.getByLabel('Pits').selectOption('5');
  await expect(fair).toBeDisabled();
  await ana.getByLabel('Rated', { exact: true }).check();
  await expect(fair).toBeChecked();
  await expectAccessible(ana);
  await press(ana, 'Get a link to play');
  await ana.waitForURL(/\/r\//);
  expect(await server.api('GET', `/matches/${ana.url().split('/').pop()}`)).toMatchObject({
    rated: true,
    fair_start: true,
    start: { seat: 0 },
  });

  const ben = await server.api('POST', '/accounts', { name: 'Ben', password: 'correct horse' });
  const wish = { to: session.player.id, game: 'kalah', rated: true, fair_start: true };
  for (const [{ token }, reason] of [
    [bot, 'their own bot'],
    [ben, 'a player never moved'],
  ]) {
    const { id } = await server.api('POST', '/challenges', wish, token);
    const { room } = await server.api('POST', `/challenges/${id}/accept`, {}, session.token);
    await ana.goto(`${server.url}/r/${room}`);
    await loaded(ana);
    await expect(ana.locator('.status').getByText('Uneven on purpose')).toBeInViewport();
    await expect(ana.locator('.side')).toContainText('Fair start');
    await server.api('POST', `/rooms/${room}/commands`, { type: 'resign' }, token);
    await expect(ana.getByText(reason)).toBeVisible();
    await expect(ana.locator('.status')).not.toContainText('Uneven on purpose');
  }
  await expectAccessible(ana);

  await ana.goto(`${server.url}/tournaments/new`);
  await ana.getByLabel('Name').fill('Cup');
  await fair.check();
  await ana.locator('form button.primary').click();
  await expect(ana.getByText(/^Swiss · .*Fair start/)).toBeVisible();
});
