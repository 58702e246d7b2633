import { HOSTILE_NAME, PHONE, expect, expectAccessible, press, test } from './support.js';

test.use({ flags: '--base-path /games' });

test('an account makes a token on a phone, copies it, sees it used, and revokes it', async ({ server, visit }) => {
  const session = await server.api('POST', '/accounts', { name: 'Ana', password: 'correct horse' });
  const page = await visit('/account', { session, ...PHONE, permissions: ['clipboard-read', 'clipboard-write'] });
  const card = page.locator('section', { has: page.getByRole('heading', { name: 'Tokens for programs' }) });
  await expect(card.getByRole('link')).toHaveAttribute('href', '/games/reference');
  await card.getByLabel('What it is for').fill(HOSTILE_NAME);
  await card.getByLabel('Organise').check();
  await expect(card).toContainText('runs your tournaments');
  await press(card, 'Make a token');
  await press(page, 'Copy the token');
  await expect(page.getByText('Token copied.')).toBeVisible();
  const token = await page.evaluate(() => navigator.clipboard.readText());
  await press(page, 'Close');
  await expect(card.getByRole('listitem')).toContainText(HOSTILE_NAME);
  await expect(card.getByRole('listitem')).toContainText('Never used');
  await expectAccessible(page);

  const me = () => fetch(`${server.url}/api/v1/me`, { headers: { Authorization: `Bearer ${token}` } });
  expect(await (await me()).json()).toMatchObject({ name: 'Ana', scope: 'organise' });
  const lastUse = async () => (await server.api('GET', '/me/tokens', undefined, session.token)).tokens[0].last_used_at;
  await expect.poll(lastUse).not.toBeNull();
  await page.reload();
  await expect(card.getByRole('listitem')).toContainText('Last used');
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(token);

  await press(card, 'Revoke');
  await press(page.locator('dialog'), 'Revoke');
  await expect(card.getByRole('listitem')).toHaveCount(0);
  expect((await me()).status).toBe(401);
});
