import { PASSWORD } from './calls.js';
import { NETWORK_NOISE, PHONE, card, expect, expectAccessible, goTo, loseAnswer, press, test } from './support.js';

const heading = (page) => page.getByRole('heading', { level: 1 });

test.describe('started closed', () => {
  test.use({ flags: '--members-only --organisers appointed --no-agents --base-path /games' });

  test('an outsider is invited, and arrives where they were going', async ({ server, visit }) => {
    const { session } = await server.appointed('Host', 'administrator');
    await server.api('PATCH', '/admin/settings', { name: 'Seed Club', contact: 'Room 12' }, session.token);
    const { id } = await server.api('POST', '/rooms', { game: 'kalah', bot: 1, seat: 0 }, session.token);

    // Any refused request would be a console error, and fail the test.
    const ana = await visit(`/r/${id}`, PHONE);
    await expect(heading(ana)).toHaveText('This site is for members');
    await expect(ana.getByText('Room 12')).toBeVisible();
    await expectAccessible(ana);

    const host = await visit('/admin/invitations', { session, ...PHONE });
    await host.getByLabel('Note').fill('For Ana');
    await press(host, 'Make a link');
    const link = await host.getByLabel('Link', { exact: true }).inputValue();
    await press(host, 'Close');

    await ana.goto(link);
    await expect(heading(ana)).toHaveText('An invitation to Seed Club');
    await expectAccessible(ana);
    const form = card(ana, 'Join with an account');
    await form.getByLabel('Name').fill('Ana');
    await form.getByLabel('Password').fill(PASSWORD);
    await press(ana, 'Make an account');
    await press(ana, 'I have written it down');
    await expect(ana.locator('.plate .name')).toContainText(['Host']);
    await expect(ana.getByText('You are watching.')).toBeVisible();

    await ana.goto(`${server.url}/tournaments/new`);
    await expect(ana.getByText('only those whom the host has appointed')).toBeVisible();
    await ana.goto(`${server.url}/agents`);
    await expect(ana.getByText('The host has turned agents off')).toBeVisible();

    const other = await visit(link, PHONE);
    await expect(other.getByText('This invitation is used up.')).toBeVisible();
    await other.goto(`${server.url}/lobby`);
    await other.getByLabel('Name').fill('Ana');
    await other.getByLabel('Password').fill(PASSWORD);
    await press(other, 'Sign in');
    await expect(heading(other)).toHaveText('Lobby');

    await host.reload();
    await expect(host.getByText('Uses: 1 of 1')).toBeVisible();
    await expectAccessible(host);
    await press(host, 'Who joined');
    await expect(host.getByRole('dialog')).toContainText('Ana');
  });

  test('the host sets it up, signs out, recovers the account and revokes a link', async ({ server, visit }) => {
    const page = await visit(server.setupLink());
    await page.getByLabel('Name').first().fill('Host');
    await page.getByLabel('Password').first().fill(PASSWORD);
    await page.keyboard.press('Enter');
    const code = await page.locator('.recovery-code').textContent();
    await page.goto(`${server.url}/account`);
    await press(page, 'Sign out');
    await expect(heading(page)).toHaveText('This site is for members');

    await page.goto(`${server.url}/admin/invitations`);
    await press(page, 'I forgot my password');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Host');
    await dialog.getByLabel('Recovery code', { exact: true }).fill(code);
    await dialog.getByLabel('New password').fill('another horse');
    await press(page, 'Set the password');
    await press(page, 'I have written it down');

    await press(page, 'Make a link');
    const link = await page.getByLabel('Link', { exact: true }).inputValue();
    await press(page, 'Close');
    await press(page, 'Revoke');
    await dialog.getByRole('button', { name: 'Revoke' }).click();
    await expect(page.getByText('Revoked')).toBeVisible();
    await expect((await visit(link)).getByText('This invitation was revoked.')).toBeVisible();
  });
});

test('closing and a ban reach open pages, and a lost answer loses no invitation', async ({ server, visit }) => {
  const { session } = await server.appointed('Host', 'administrator');
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', bot: 1, seat: 0 }, session.token);
  const page = await visit(`/r/${id}`, { allowed: NETWORK_NOISE });
  await expect(page.getByText('You are watching.')).toBeVisible();
  let sockets = 0;
  page.on('websocket', () => sockets++);

  await server.api('PATCH', '/admin/settings', { members_only: true }, session.token);
  await expect(heading(page)).toHaveText('This site is for members');
  const { secret } = await server.api('POST', '/admin/invitations', { most_uses: 1 }, session.token);
  await expect(page.locator('.toast')).toHaveCount(0);
  await goTo(page, `/join#${secret}`);
  expect(sockets).toBe(0);

  await page.route('**/guests', loseAnswer, { times: 1 });
  await page.getByLabel('Your name').fill('Bo');
  await press(page, 'Join');
  await expect(page.getByText('You are watching.')).toBeVisible();

  const [{ id: invitation }] = (await server.api('GET', '/admin/invitations', undefined, session.token)).invitations;
  const { players } = await server.api('GET', `/admin/invitations/${invitation}/players`, undefined, session.token);
  await server.command('players', 'ban', players[0].player.id);
  await expect(page.getByText('The host has banned Bo from this site.')).toBeVisible();
  await expect(page.locator('.toast')).toHaveCount(0);
});
