import { once } from 'node:events';
import { createServer } from 'node:http';
import { PASSWORD, account } from './calls.js';
import {
  NETWORK_NOISE,
  PHONE,
  card,
  expect,
  expectAccessible,
  headline,
  loaded,
  loseAnswer,
  play,
  press,
  submit,
  test,
} from './support.js';

const kept = (page, name) => card(page, 'Players on this device').getByRole('listitem').filter({ hasText: name });
const statusOf = async (server, { token }) =>
  (await fetch(`${server.url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } })).status;
const sessionOf = (page) =>
  page.evaluate(() =>
    JSON.parse(localStorage[Object.keys(localStorage).find((key) => key.endsWith('/session'))] ?? null),
  );

/** Waits until the cookie holds whoever plays. */
async function cookieSaved(page) {
  const { token } = await sessionOf(page);
  const current = async () => (await page.context().cookies()).find(({ httpOnly }) => httpOnly)?.value.split('.')[1];
  await expect.poll(current).toBe(token);
}

async function reopenWithoutStorage(page, url = page.url()) {
  await page.goto(new URL('/healthz', url).href);
  await page.evaluate(() => localStorage.clear());
  await page.goto(url);
  await loaded(page);
}

test.describe('under a base path', () => {
  test.use({ flags: '--base-path /games --allowed-origins *' });

  test('the cookie brings a guest back to their seat, and gives another origin nothing', async ({
    server,
    startGame,
    visit,
  }) => {
    const { id, ana } = await startGame({ game: 'kalah' }, { ...PHONE, allowed: /CORS|Failed to load/ });
    await cookieSaved(ana);
    await reopenWithoutStorage(ana);
    await play(ana, '1');
    await expect(ana.getByText('You are watching.')).toBeHidden();
    expect((await server.api('GET', '/me/devices', undefined, ana.session.token)).devices).toHaveLength(1);

    // A home-screen app starts with nothing else.
    const cookies = (await ana.context().cookies()).filter(({ httpOnly }) => httpOnly);
    const app = await visit('/', { ...PHONE, storageState: { cookies, origins: [] } });
    await expect(app.getByText('You play as Ana.')).toBeVisible();

    // Another port is the same site, so the browser would send the cookie.
    const neighbour = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
    await once(neighbour, 'listening');
    await ana.goto(`http://127.0.0.1:${neighbour.address().port}/`);
    const ask = (credentials) =>
      ana.evaluate(
        ([url, credentials]) =>
          fetch(url, { method: 'PUT', credentials }).then(
            (answer) => answer.json(),
            () => 'refused',
          ),
        [`${server.url}/api/v1/cookie`, credentials],
      );
    const answers = [await ask('include'), (await ask('omit')).sessions];
    neighbour.close().closeAllConnections();
    expect(answers).toEqual(['refused', []]);

    const newPhone = await visit(`/r/${id}`, PHONE);
    await expect(newPhone.getByText('You are watching.')).toBeInViewport();
    await press(newPhone, 'Is this your game?');
    await expect(newPhone.locator('dialog')).toContainText('Move to another device');
    await expectAccessible(newPhone);
    await newPhone.getByRole('link', { name: 'I have a code' }).click();
    const { code } = await server.api('POST', '/me/codes', {}, ana.session.token);
    await submit(newPhone, { Code: code });
    await expect(newPhone).toHaveURL(new RegExp(`/r/${id}$`));
    expect((await sessionOf(newPhone)).player.name).toBe('Ana');
  });

  test('signing out offline ends the cookie, even if storage is cleared next', async ({ server, visit }) => {
    const page = await visit('/account', { session: await account(server, 'Ana'), allowed: NETWORK_NOISE });
    await cookieSaved(page);
    await expect(card(page, 'Devices')).toBeVisible();
    await page.context().setOffline(true);
    await press(page, 'Sign out');
    await expect(card(page, 'Sign in')).toBeVisible();
    await page.evaluate(() => localStorage.clear());
    await page.goto('about:blank');
    expect(await statusOf(server, page.session)).toBe(200);
    await page.context().setOffline(false);
    await page.goto(`${server.url}/account`);
    await expect(card(page, 'Sign in')).toBeVisible();
    expect(await statusOf(server, page.session)).toBe(401);
    expect(await page.context().cookies()).toEqual([]);
    await expect(page.locator('.signed-out')).toHaveCount(0);
  });
});

test('a name box never replaces a chosen name, and a rename elsewhere arrives', async ({ server, visit }) => {
  const page = await visit('/', { session: await server.api('POST', '/guests', {}) });
  await page.locator('main').getByLabel('Your name').fill('Nickname');
  await press(page, 'Settings');
  await submit(page.locator('dialog'), { 'Your name': 'Lola' });
  await expect(page.getByText('Saved.')).toBeVisible();
  await press(page, 'Close');
  await expect(page.getByText('You play as Lola.')).toBeVisible();
  await press(page, 'Get a link to play');
  await expect(page.locator('.plate .name', { hasText: 'Lola' })).toBeVisible();

  const ana = await visit('/', { session: await account(server, 'Ana') });
  await expect(ana.locator('main').getByLabel('Your name')).toHaveCount(0);
  await server.api('PATCH', '/me', { name: 'Anabel' }, ana.session.token);
  await expect(ana.getByText('You play as Anabel.')).toBeVisible();
});

test('a device that was signed out is told, and becomes a guest only if asked', async ({ server, visit }) => {
  const laptop = await account(server, 'Ana');
  const session = await server.api('POST', '/sessions', { name: 'Ana', password: PASSWORD });
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', seat: 0 }, laptop.token);
  const ben = await visit(`/r/${id}`, { name: 'Ben' });
  await ben.locator('[data-join]').click();
  const phone = await visit(`/r/${id}`, { session, ...PHONE, allowed: NETWORK_NOISE });
  await expect(phone.locator('[data-move]').first()).toBeVisible();
  await server.api('PUT', '/me/password', { password: PASSWORD, new_password: 'another one' }, laptop.token);
  await expect(phone.getByText('Ana was signed out on this device.')).toBeInViewport();
  await expectAccessible(phone);

  await phone.reload();
  await loaded(phone);
  await phone.getByRole('textbox', { name: 'Message' }).fill('Hello?');
  await phone.getByRole('textbox', { name: 'Message' }).press('Enter');
  await expect(phone.getByText('You were signed out. Sign in again')).toBeVisible();
  expect(await sessionOf(phone)).toBeNull();
  await press(phone, 'Sign in again');
  await submit(card(phone, 'Sign in'), { Password: 'another one' });
  await play(phone, '1');
  await expect(phone.locator('.signed-out')).toHaveCount(0);

  const forgotten = { token: 'from-another-database', player: { id: crypto.randomUUID(), name: 'Old' } };
  const page = await visit('/', { session: forgotten, allowed: NETWORK_NOISE });
  await press(page, 'Play as a new guest');
  await expect(page.locator('.signed-out')).toHaveCount(0);
  await press(page, 'Get a link to play');
  await expect(headline(page)).toHaveText('Waiting for an opponent');
});

test('an account whose answer was lost is made on a retry, and its code replaces the password', async ({ visit }) => {
  const page = await visit('/account', { name: 'Ana', ...PHONE, allowed: NETWORK_NOISE });
  await page.route('**/api/v1/accounts', loseAnswer, { times: 1 });
  await page.route('**/api/v1/sessions', (route) => route.abort(), { times: 1 });
  await submit(card(page, 'New here?'), { Password: PASSWORD });
  await expect(page.getByText('The server can’t be reached.')).toBeVisible();
  await press(page, 'Make an account');
  const code = await page.locator('.recovery-code').textContent();
  expect((await sessionOf(page)).player).toEqual({ ...page.session.player, account: 'person' });
  await expectAccessible(page);
  await press(page, 'I have written it down');
  await expect(card(page, 'Recovery code')).toContainText('Your code was made');
  await press(page, 'Make a new recovery code');
  await submit(page.locator('dialog'), { Password: PASSWORD });
  const renewed = await page.locator('.recovery-code').textContent();

  const other = await visit('/account', { ...PHONE, allowed: NETWORK_NOISE });
  await press(other, 'I forgot my password');
  await submit(other.locator('dialog'), { Name: 'ana', 'Recovery code': code, 'New password': 'another one' });
  await expect(other.getByText('The name or the recovery code is wrong')).toBeVisible();
  await submit(other.locator('dialog'), { 'Recovery code': renewed });
  await expect(other.locator('h1')).toHaveText('Ana');
  await expect(other.locator('.recovery-code')).toHaveText(/^(\w{4}-){4}\w{4}$/);
  await expect(page.getByText('Ana was signed out on this device.')).toBeVisible();
});

test('a tablet holds an organiser, a pupil and an account, through cleared storage', async ({ server, visit }) => {
  const page = await visit('/', { name: 'Teacher', ...PHONE, allowed: NETWORK_NOISE });
  const { token } = page.session;
  const cup = await server.api('POST', '/tournaments', { name: 'Cup', format: 'swiss', game: 'kalah' }, token);
  const { players } = await server.api('POST', `/tournaments/${cup.id}/pupils`, { names: ['Bo'] }, token);
  const { cards } = await server.api('POST', `/tournaments/${cup.id}/cards`, { players: [players[0].id] }, token);
  await server.api('POST', '/rooms', { game: 'kalah', bot: 1 }, token);
  const lola = await account(server, 'Lola');
  await page.goto(`${server.url}/card#code=${cards[0].code}`);
  await press(page, 'Sign in');
  await expect(page).toHaveURL(new RegExp(`/t/${cup.id}$`));
  await cookieSaved(page);

  await reopenWithoutStorage(page, `${server.url}/account`);
  await expect(kept(page, 'Bo')).toContainText('Playing now');
  await kept(page, 'Teacher').getByRole('button', { name: 'Switch' }).click();
  await expect(kept(page, 'Teacher')).toContainText('Playing now');
  expect((await sessionOf(page)).token).toBe(token);

  await submit(card(page, 'Sign in'), { Name: 'Lola', Password: PASSWORD });
  await expect(card(page, /^Are you also/)).toBeInViewport();
  await expectAccessible(page);
  await press(page, 'Yes, bring the games along');
  await expect(page.getByText('1 game is now yours.')).toBeVisible();
  await expect(kept(page, 'Teacher')).toHaveCount(0);
  expect((await server.api('GET', `/tournaments/${cup.id}`)).organiser.id).toBe(lola.player.id);

  const onTablet = await sessionOf(page);
  await kept(page, 'Bo').getByRole('button', { name: 'Switch' }).click();
  await expect.poll(() => statusOf(server, onTablet)).toBe(401);
  await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).not.toContain(onTablet.token);
  await kept(page, 'Lola').getByRole('button', { name: 'Switch' }).click();
  await submit(page.locator('dialog'), { Password: PASSWORD });
  await expect(page.locator('h1')).toHaveText('Lola');
  await expect(card(page, /^Are you also/)).toHaveCount(0);

  await press(page, 'Add a player');
  await submit(page.locator('dialog'), { 'Your name': 'Cy' });
  await expect(kept(page, 'Cy')).toContainText('Playing now');
  await press(page, 'Sign out');
  await press(page, 'Remove from this device');
  await expect(card(page, 'Players on this device').locator('strong')).toHaveText(['Bo', 'Lola']);
  await page.reload();
  await loaded(page);
  expect(await sessionOf(page)).toBeNull();
});
