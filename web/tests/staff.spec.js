import { PASSWORD } from './calls.js';
import {
  HOSTILE_NAME,
  NETWORK_NOISE,
  PHONE,
  confirm,
  expect,
  expectAccessible,
  loseAnswer,
  press,
  test,
} from './support.js';

test.use({ flags: '--base-path /games' });

test('the printed link makes an administrator, though its answer is lost, and works only once', async ({
  server,
  visit,
}) => {
  const link = server.setupLink();
  const host = await visit(link, { name: 'Ana', allowed: NETWORK_NOISE, ...PHONE });
  await expectAccessible(host);
  await host.route('**/administrators', loseAnswer, { times: 1 });
  await host.getByLabel('Password').first().fill(PASSWORD);
  await press(host, 'Make the administrator’s account');
  await expect(host.locator('.recovery-code')).toHaveText(/^(\w{4}-){4}\w{4}$/);
  await expect(host).toHaveURL(`${server.url}/setup`);
  await press(host, 'I have written it down');
  await expect(host).toHaveURL(`${server.url}/admin`);
  await press(host, 'Menu');
  await expect(host.getByRole('banner').getByRole('link', { name: 'Admin' })).toHaveAttribute('href', '/games/admin');

  const late = await visit(link, { name: 'Ben', allowed: NETWORK_NOISE, ...PHONE });
  await expect(late.getByText('Restart the server')).toBeVisible();
  await expectAccessible(late);
  await press(late, 'Menu');
  await expect(late.getByRole('banner').getByRole('link', { name: 'Admin' })).toBeHidden();
  await late.goto(`${server.url}/admin/log`);
  await expect(late.getByText('You are playing as Ben, who is neither.')).toBeVisible();
});

test('an administrator signs in, appoints a moderator who renames and bans, and deletes', async ({ server, visit }) => {
  const { password, session } = await server.appointed('Host', 'administrator');
  const mia = await server.api('POST', '/accounts', { name: 'Mia', password: PASSWORD });
  const rude = await server.api('POST', '/accounts', { name: HOSTILE_NAME, password: PASSWORD });

  const host = await visit('/admin/players', PHONE);
  const signIn = host.locator('form', { has: host.getByRole('button', { name: 'Sign in' }) });
  await signIn.getByLabel('Name').fill('Host');
  await signIn.getByLabel('Password').fill(password);
  await press(host, 'Sign in');
  await host.getByLabel('Name or id').fill('mia');
  await press(host, 'Find');
  await expect(host.locator('.admin .list a')).toHaveText([/^Mia/]);
  await expectAccessible(host);
  await host.getByRole('link', { name: 'Mia' }).click();
  await press(host, 'Change the role');
  await host.getByLabel('Role', { exact: true }).selectOption('moderator');
  await press(host, 'Save the role');
  await expect(host.getByText('Role: Moderator')).toBeVisible();

  const moderator = await visit(`/admin/players/${rude.player.id}?rename`, { session: mia, ...PHONE });
  await expect(moderator.getByLabel('New name')).toHaveValue(/^Player \d{6}$/);
  await expectAccessible(moderator);
  await press(moderator, 'Rename and lock');
  await expect(moderator.getByText(`Old name: ${HOSTILE_NAME}`)).toBeVisible();
  await press(moderator, 'Ban');
  await confirm(moderator, 'Ban');
  await expect(moderator.locator('.admin .badge')).toHaveText(['Banned', 'Name locked']);
  await expect(moderator.locator('.admin button')).toHaveText(['Rename', 'Unlock the name', 'Lift the ban']);
  await expect(moderator.locator('.masthead a', { hasText: 'Admin' })).toHaveAttribute('href', '/games/admin/reports');

  await server.api('PATCH', '/admin/settings', { chat: 'phrases' }, session.token);
  await host.getByRole('link', { name: 'Log', exact: true }).click();
  await expect(host.locator('.admin .item')).toContainText([/Chat: Ready phrases only/, /Banned a player.*By: Mia/]);
  await expectAccessible(host);
  await host.locator('.admin .item a').first().click();
  await press(host, 'Reset the password');
  await host.getByLabel('Your own password').fill(password);
  await confirm(host, 'Reset the password');
  await expect(host.getByLabel('The new password')).toHaveValue(/^(\w{4}-){4}\w{4}$/);
  await press(host, 'Close');
  await expect(host.getByText('Reset a password')).toBeVisible();
  await press(host, 'Delete');
  await confirm(host, 'Delete for good');
  await expect(host.locator('.admin .list a')).toHaveText([/^Mia/, /^Host/]);
});

test('every act that the server logs has its words', async ({ server }) => {
  const { components } = await server.api('GET', '/openapi.json');
  const { default: words } = await import('../static/admin/strings/log/en.js');
  const worded = Object.keys(words).filter((key) => key.startsWith('audit.act.'));
  expect(worded).toEqual(components.schemas.AuditAction.enum.map((action) => `audit.act.${action}`));
});
