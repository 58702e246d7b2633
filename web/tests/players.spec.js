import { readFileSync } from 'node:fs';
import { PASSWORD, account } from './calls.js';
import {
  HOSTILE_NAME,
  NETWORK_NOISE,
  PHONE,
  card,
  expect,
  expectAccessible,
  play,
  press,
  submit,
  test,
} from './support.js';

test('a guest registers, signs in on a phone, signs it out, owns a bot, and leaves', async ({ visit }) => {
  const laptop = await visit('/account', { name: 'Ana', allowed: NETWORK_NOISE });
  await submit(card(laptop, 'New here?'), { Password: PASSWORD });
  await expect(laptop.locator('h1')).toHaveText('Ana');

  const phone = await visit('/account', { ...PHONE, allowed: NETWORK_NOISE });
  await submit(card(phone, 'New here?'), { Name: 'ANA', Password: PASSWORD });
  await expect(phone.getByText('That name belongs to an account')).toBeVisible();
  await submit(card(phone, 'Sign in'), { Name: 'ana', Password: 'a guess' });
  await expect(phone.getByText('The name or the password is wrong.')).toBeVisible();
  await submit(card(phone, 'Sign in'), { Password: PASSWORD });
  await submit(card(phone, 'Your bots'), { 'The bot’s name': 'Sower' });
  await expect(phone.getByLabel('Token', { exact: true })).toHaveValue(/^mp_/);
  await press(phone, 'Close');
  await expectAccessible(phone);

  await laptop.reload();
  await press(laptop, 'Sign it out');
  await expect(card(laptop, 'Devices').getByRole('listitem')).toHaveCount(1);
  await phone.reload();
  await expect(card(phone, 'Sign in')).toBeVisible();

  await laptop.context().setOffline(true);
  await press(laptop, 'Download it all');
  await expect(laptop.locator('.toast')).toContainText('The server can’t be reached.');
  await laptop.context().setOffline(false);
  const fetched = [];
  laptop.on('request', (request) => request.resourceType() === 'fetch' && fetched.push(request.url()));
  const [download] = await Promise.all([laptop.waitForEvent('download'), press(laptop, 'Download it all')]);
  expect(download.url()).toMatch(/^http:.*\/me\/export$/);
  expect(fetched).not.toContain(download.url());
  expect(JSON.parse(readFileSync(await download.path(), 'utf8')).profile.player.id).toBe(laptop.session.player.id);
  await press(laptop, 'Delete me');
  await laptop.locator('dialog').getByLabel('Password').fill(PASSWORD);
  await press(laptop, 'Delete for good');
  await expect(card(laptop, 'Sign in')).toBeVisible();
});

test('quick pairing leads to a rated game, a chart and a leaderboard', async ({ server, visit }) => {
  const ana = await visit('/lobby', { session: await account(server, 'Ana') });
  const ben = await visit('/lobby', { session: await account(server, HOSTILE_NAME), ...PHONE });
  for (const page of [ana, ben]) await page.getByLabel('Rated', { exact: true }).check();
  await press(ana, '10 min + 5 s');
  await expect(ana.getByText('Looking for an opponent…')).toBeVisible();
  await expectAccessible(ana);
  await ben.getByRole('button', { name: '1 waiting' }).click();
  for (const page of [ana, ben]) await expect(page.getByText('Rated game', { exact: true })).toBeVisible();

  const id = ana.url().split('/').pop();
  const room = await server.api('GET', `/rooms/${id}`);
  const [first, second] = room.players[0].name === 'Ana' ? [ana, ben] : [ben, ana];
  await expect(ana.locator('.side')).toContainText('Fair start');
  // A move that ends in the store would give no turn to the other seat.
  const passTurn = async (page, seat) => {
    const { pits } = (await server.api('GET', `/rooms/${id}`)).position;
    await play(page, String(pits[seat].findIndex((seeds, at) => seeds > 0 && seeds !== 6 - at) + 1));
    await expect.poll(async () => (await server.api('GET', `/rooms/${id}`)).ply).toBe(seat + 1);
  };
  await passTurn(first, 0);
  await passTurn(second, 1);
  await press(ben, 'Resign');
  await ben.locator('dialog .primary').click();
  await expect(ana.getByText('+162')).toBeVisible();

  await ben.getByRole('link', { name: 'Ana', exact: true }).click();
  await expect(ben.getByRole('img', { name: 'Rating from 1500 to 1662 in 1 game' })).toBeVisible();
  await expectAccessible(ben);
  await ben.goto(`${server.url}/leaderboard`);
  await expect(ben.locator('.leader')).toContainText(['1Ana', `2${HOSTILE_NAME}`]);
  await expectAccessible(ben);
});

test('a challenge reaches any page, and a phrase is read in the reader’s language', async ({ server, visit }) => {
  const li = await visit('/learn', { session: await account(server, '小李'), locale: 'zh-CN' });
  const ana = await visit('/lobby', { name: 'Ana' });
  await server.api('POST', '/rooms', { game: 'sungka', public: true }, li.session.token);
  await expect(card(ana, 'Open games').getByRole('link')).toContainText('Sungka');
  await ana.getByRole('searchbox').fill('小');
  await card(ana, 'Find a player').getByRole('link').click();
  await press(ana, 'Challenge');
  await press(ana, 'Offer this game');
  await press(li, '收件箱：1 项待处理');
  await press(li, '接受');

  await ana.getByText('Ready phrases').click();
  await press(ana, 'Good luck!');
  await expect(li.locator('.chat-log')).toContainText('祝你好运！');
  await li.getByLabel('消息').fill(HOSTILE_NAME);
  await press(li, '发送');
  await expect(ana.locator('.chat-log')).toContainText(HOSTILE_NAME);
  await expectAccessible(ana);
  await press(ana, '小李');
  await press(ana, 'Mute');
  await expect(ana.locator('.chat-log p')).toHaveText(['Ana Good luck!']);
});

test('a newcomer who is paired before their event stream opens is taken to the game', async ({ server, visit }) => {
  const { token } = await server.api('POST', '/guests', { name: 'Ben' });
  const page = await visit('/lobby');
  const paired = async () => (await server.api('GET', '/me/rooms', undefined, token)).rooms.length;
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const relay = socket.connectToServer();
    socket.onMessage(async (frame) => {
      if (frame.includes('listen')) await expect.poll(paired).toBe(1);
      relay.send(frame);
    });
  });
  await page.reload();
  await server.api('POST', '/seeks', { game: 'kalah' }, token);
  await page.getByRole('button', { name: 'No clock' }).click();
  await expect(page.locator('.plate .name').filter({ hasText: 'Ben' })).toBeVisible();
});
