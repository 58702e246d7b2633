import { command, startRoom } from './calls.js';
import { NETWORK_NOISE, PHONE, expect, expectAccessible, press, test } from './support.js';

test('history offers old opponents, owns up to a failure, and takes and deletes imports', async ({ server, visit }) => {
  const ana = await server.api('POST', '/guests', { name: 'Ana' });
  for (const name of ['Ben', 'Cy']) {
    const loser = await server.api('POST', '/guests', { name });
    const room = await startRoom(server, ana, loser);
    await command(server, room, loser, { type: 'resign' });
  }
  // The list shows nobody, and the opponents are offered all the same.
  const page = await visit('/history?until=2020-01-01', { session: ana, allowed: NETWORK_NOISE, ...PHONE });
  const rows = page.locator('.matches a');
  await expect(page.getByLabel('Against').locator('option')).toHaveText(['Any', 'Ben', 'Cy']);
  await expect(page.locator('.total dd')).toHaveText([...'000000000']);
  await page.getByLabel('To', { exact: true }).fill('');
  await expect(page.locator('.total dd')).toHaveText([...'200000000']);

  await page.route('**/api/v1/matches?*', (route) => route.fulfill({ status: 429, json: { code: 'rate_limited' } }));
  await page.getByLabel('Against').selectOption({ label: 'Cy' });
  await expect(page.getByRole('alert')).toBeVisible();
  await expect(page.locator('.matches a, .total')).toHaveCount(0);
  await page.unrouteAll();
  await press(page, 'Try again');
  await expect(rows).toHaveText([/Cy/]);

  await page.route('**/opponents*', (route) => route.continue({ url: withLimitOfOne(route.request().url()) }));
  await page.getByLabel('Whose').selectOption({ label: 'Everyone’s' });
  await page.getByLabel('Whose').selectOption({ label: 'Mine' });
  for (const name of ['Ben', 'Cy']) {
    await page.getByLabel('Find an opponent').fill(name.toLowerCase());
    await expect(page.getByLabel('Against').locator('option')).toHaveText(['Any', name]);
  }

  const headers = { Authorization: `Bearer ${ana.token}` };
  const buffer = await (await page.request.get(`${server.url}/api/v1/matches/export`, { headers })).body();
  const other = await visit('/history', PHONE);
  for (const told of ['2 games were imported.', '2 games were in your history already.']) {
    await press(other, 'Import games');
    await other.getByLabel('Choose a saved record').setInputFiles({ name: 'a.ndjson', mimeType: 'text/plain', buffer });
    await press(other, 'Import');
    await expect(other.getByText(told)).toBeVisible();
    await expect(other.locator('.matches a')).toHaveText([/Cy/, /Ben/]);
  }
  await other.getByRole('button', { name: 'Delete' }).first().click();
  await other.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(other.locator('.matches a')).toHaveText([/Ben/]);
  await expectAccessible(other);
  await press(other, 'Import games');
  await press(other, 'Delete all my imports');
  await other.getByRole('dialog', { name: 'Delete all' }).getByRole('button', { name: 'Delete' }).click();
  await expect(other.getByText('No finished games to show.')).toBeVisible();
});

function withLimitOfOne(address) {
  const url = new URL(address);
  url.searchParams.set('limit', '1');
  return url.href;
}
