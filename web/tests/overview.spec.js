import { NETWORK_NOISE, PHONE, card, expect, expectAccessible, goTo, press, test } from './support.js';

/** What the page does when its tab comes back into view. */
const refresh = (page) => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));

test.use({ flags: '--base-path /games --no-analysis' });

test('the overview says what is wrong, who plays and how much, and one part may fail', async ({ server, visit }) => {
  const { session } = await server.appointed('Host', 'administrator');
  const ana = await server.api('POST', '/guests', { name: 'Ana' });
  const open = (more) => server.api('POST', '/rooms', { game: 'kalah', bot: 1, seat: 0, ...more }, ana.token);
  const resigned = await open();
  const hidden = await open();
  const listed = await open({ public: true });
  await server.api('POST', `/rooms/${resigned.id}/commands`, { type: 'resign' }, ana.token);

  const options = { ...PHONE, colorScheme: 'dark', timezoneId: 'Asia/Manila', allowed: NETWORK_NOISE };
  const page = await visit('/admin', { session, ...options });
  const [problems, playing, charts, facts] = ['Needs attention', 'Playing now', 'Day by day', 'The server'].map(
    (name) => card(page, name),
  );
  await expect(problems).toContainText('The server takes no backups');
  await expect(playing.getByRole('listitem')).toHaveText([/Ana.*Bot 1.*Watch/, /Ana.*Bot 1.*Private/]);
  await expect(playing.getByRole('link')).toHaveAttribute('href', `/games/r/${listed.id}`);
  expect(await page.content()).not.toContain(hidden.id);
  await expect(charts).toContainText('Today: 1.');
  await expect(charts).toContainText('midnight, UTC+8');
  await expect(facts).toContainText(/\d (kB|MB) · SQLite/);
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'A year' }).check();
  await expect(charts.locator('tbody tr')).toHaveCount(365);

  await playing.getByRole('link').focus();
  await open();
  await fetch(`${server.url}/api/v1/site`, { headers: { 'x-forwarded-for': '192.0.2.1' } });
  const certificate = { domain: 'games.test', expires_at: new Date(Date.now() + 86_400_000), problem: null };
  const backup = { name: 'old', taken_at: new Date(Date.now() - 2 * 86_400_000), bytes: 5e6 };
  const backups = { scheduled: true, every_s: 86_400, kept: 14, backups: [backup], failure: null };
  await page.route('**/api/v1/admin/certificate', (route) => route.fulfill({ json: { certificate } }));
  await page.route('**/api/v1/admin/backups', (route) => route.fulfill({ json: backups }));
  await page.route('**/api/v1/admin/reports?*', (route) => route.fulfill({ status: 400, body: 'broken' }));
  await refresh(page);
  await expect(playing.getByRole('listitem')).toHaveCount(3);
  await expect(problems).toContainText('--trusted-proxies 127.0.0.1');
  await expect(problems).toContainText('The certificate for games.test expires');
  await expect(problems).toContainText('A backup is overdue');
  await expect(problems).toContainText('These couldn’t be checked: the reports.');
  await expect(playing.getByRole('link')).toBeFocused();

  await page.route('**/api/v1/admin/reports?*', (route) => route.fulfill({ json: { open: 2 } }));
  await refresh(page);
  await expect(problems).toContainText('2 reports are waiting');
  await expect(problems).not.toContainText('couldn’t be checked');
});

test('an administrator names the site, writes its rules and changes its switches', async ({ server, visit }) => {
  const { session } = await server.appointed('Host', 'administrator');
  const name = '<b>'.padEnd(64, 'W');
  const page = await visit('/admin/settings', { session, ...PHONE });
  await expect(page.getByLabel('Allow analysis')).toBeDisabled();
  await expect(page.getByLabel('Allow analysis')).toHaveAccessibleDescription(/started with --no-analysis/);
  await expect(page.getByRole('link', { name: 'Rules and contact' })).toBeHidden();

  // Another administrator's change is neither undone nor hidden by this save.
  await server.api('PATCH', '/admin/settings', { chat: 'off', keep_agent_games_s: 3600 }, session.token);
  await page.getByLabel('Site name').fill(` ${name} `);
  await page.getByLabel('Rules and privacy').fill('Be kind.\n\n<i>Or else.</i>');
  await page.getByLabel('Days to keep aborted games').fill('7');
  await page.reload();
  await expect(page.getByText('Not saved yet.')).toBeVisible();
  await press(page, 'Save');
  await expect(page.getByRole('dialog')).toContainText('Aborted games will be deleted after 7 days.');
  await press(page, 'Cancel');
  expect((await server.api('GET', '/about')).name).toBe('');
  await press(page, 'Save');
  await press(page, 'Save and delete');
  await expect(page.getByText('Saved.', { exact: true })).toBeVisible();
  await expect(page.getByLabel('Site name')).toHaveValue(name);
  await expect(page.getByLabel('Chat')).toHaveValue('off');
  await expect(page.locator('.brand')).toHaveText(name);
  await expectAccessible(page);

  const visitor = await visit('/account', PHONE);
  await expect(visitor).toHaveTitle(new RegExp(`· ${name}$`));
  await expect(visitor.locator('form').getByRole('link', { name: 'Rules and contact' })).toBeVisible();
  await visitor.getByRole('contentinfo').getByRole('link').click();
  await expect(visitor.getByRole('heading', { level: 1 })).toHaveText(name);
  expect(await visitor.getByText('Be kind.').innerText()).toBe('Be kind.\n\n<i>Or else.</i>');
  await expectAccessible(visitor);

  // Keeping for longer asks nothing.
  await page.getByLabel('Days to keep aborted games').fill('30');
  await page.getByLabel('Members only').check();
  await press(page, 'Save');
  const status = page.getByRole('status').filter({ hasText: 'Those who are already here stay.' });
  await expect(status.getByRole('link')).toHaveAttribute('href', '/games/admin/invitations');
  const { settings } = await server.api('GET', '/admin/settings', undefined, session.token);
  expect(settings).toMatchObject({ members_only: true, keep_aborted_games_s: 30 * 86_400, keep_agent_games_s: 3600 });
  await goTo(visitor, '/games/about');
  await expect(visitor.getByText('Be kind.')).toBeVisible();
});
