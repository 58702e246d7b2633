import { PLAIN_HOST } from '../tools/chromium.js';
import { guests, startRoom } from './calls.js';
import { deliver, notifications, skipOfflineCopy, test, untilShown } from './push-support.js';
import { PHONE, expect, expectAccessible, goTo, loaded, play, press } from './support.js';

const SLOW = { game: 'kalah', clock: { days_per_move: 3 } };
const titles = (device) => device.messages.map(({ title }) => title);
const subscriptions = async (server, { token }) =>
  (await server.api('GET', '/me/export', undefined, token)).push_subscriptions;

test('a player who accepts the offer is told once, whether the room is closed or open', async ({
  server,
  startGame,
  allowPush,
}) => {
  const { id, ana, ben } = await startGame(SLOW, { ...PHONE, prepare: skipOfflineCopy });
  const device = await allowPush(ana);
  await play(ana, '1');
  await press(ana, 'Notify me');
  await expectAccessible(ana);
  await press(ana, 'Turn on');
  await expect(ana.getByText('You will be told')).toBeVisible();
  await expect(ana.getByRole('button', { name: 'Notify me' })).toHaveCount(0);

  await goTo(ana, '/learn');
  await play(ben, '1');
  await expect.poll(() => titles(device)).toEqual(['Your turn']);
  const shown = { title: 'Your turn', body: 'Kalah against Ben', tag: `${server.url}/r/${id}` };
  await deliver(ana, device.messages[0]);
  expect(await notifications(ana)).toEqual([shown]);
  await goTo(ana, `/r/${id}`);
  await expect.poll(() => notifications(ana)).toEqual([]);

  await play(ana, '3');
  await expect(ana).not.toHaveTitle(/Your turn/);
  await ana.evaluate(() => (document.hasFocus = () => false));
  await untilShown(ana, () => play(ben, '3'));
  expect(await notifications(ana)).toEqual([{ ...shown, body: 'Ana – Ben · Kalah' }]);

  // A later push that arrives shows that none was sent for that turn.
  await server.api('POST', '/challenges', { to: ana.session.player.id, game: 'sungka' }, ben.session.token);
  await expect.poll(() => titles(device)).toEqual(['Your turn', 'Ben challenges you']);
});

test('the subscription follows the language, the key and the players, and ends offline', async ({
  server,
  visit,
  allowPush,
}) => {
  const page = await visit('/account', { name: 'Ana', allowed: /Failed to load resource|WebSocket/ });
  const device = await allowPush(page);
  await press(page, 'Settings');
  await page.getByLabel('Notify me').check();
  await expect(page.getByText('You will be told')).toBeVisible();
  const first = device.subscription.json.endpoint;

  // As if it had been made for the key of another database.
  device.subscription.key = [4, 2];
  await page.getByRole('radio', { name: 'Filipino' }).click();
  await expect.poll(async () => (await subscriptions(server, page.session))[0].language).toBe('fil');
  expect(device.subscription.json.endpoint).not.toBe(first);

  await loaded(page);
  await page.evaluate(async () => {
    window.device = await import(new URL('players-device.js', document.querySelector('script[src$="main.js"]').src));
    await window.device.addGuest('Cy');
  });
  const cy = await page.evaluate(() => JSON.parse(localStorage['melonpit/session']));
  await expect.poll(async () => (await subscriptions(server, cy)).length).toBe(1);
  await server.api('POST', '/challenges', { to: page.session.player.id, game: 'kalah' }, cy.token);
  await expect.poll(() => titles(device)).toEqual(['Ana: Hinahamon ka ni Cy']);

  await page.context().setOffline(true);
  await page.evaluate((leaving) => window.device.signOut(leaving), page.session);
  await expect.poll(() => device.subscription).toBe(null);
  await page.context().setOffline(false);
  await expect.poll(async () => (await subscriptions(server, cy)).length).toBe(2);

  await page.locator('.masthead > button').last().click();
  await page.getByLabel('Abisuhan ako').uncheck();
  await expect.poll(() => subscriptions(server, cy)).toEqual([]);
  expect(device.subscription).toBe(null);
});

test('where no push can come, the room says why, and sends "your move" by hand', async ({ server, visit }) => {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const room = await startRoom(server, ana, ben, { ...SLOW, seat: 1 });
  const open = (prepare, { host = '127.0.0.1', ...options } = {}) => {
    const link = `${server.url.replace('127.0.0.1', host)}/r/${room}`;
    return visit(link, { session: ana, prepare, serviceWorkers: 'block', ...PHONE, ...options });
  };
  const withoutPush = () => delete window.PushManager;

  const plain = await open(null, { host: PLAIN_HOST });
  await press(plain, 'Send “your move”');
  await expect(plain.getByRole('dialog').getByRole('textbox')).toHaveValue(`Your move! ${plain.url()}`);
  await press(plain, 'Close');
  await press(plain, 'No notifications over plain http.');
  await expect(plain.getByRole('dialog')).toContainText('Ask the host for an https address.');
  await press(plain, 'Don’t show this again');
  await plain.reload();
  await loaded(plain);
  await expect(plain.getByRole('button', { name: 'Send “your move”' })).toBeInViewport();
  await expect(plain.getByText('No notifications')).toHaveCount(0);

  const iphone = await open(withoutPush, { userAgent: 'Mozilla/5.0 (iPhone; CPU iPhone OS 17_0) Safari/604.1' });
  await expect(iphone.getByText('Notifications need the Home Screen.')).toBeInViewport();

  const weChat = await open(() => (navigator.share = async (shared) => (window.shared = shared)), {
    userAgent: 'Mozilla/5.0 (Linux; Android 12; wv) MicroMessenger/8.0',
  });
  await expect(weChat.getByText('No notifications inside this app.')).toBeInViewport();
  await press(weChat, 'Send “your move”');
  expect(await weChat.evaluate(() => window.shared)).toEqual({ text: 'Your move!', url: weChat.url() });

  const china = await open(
    () => {
      PushManager.prototype.getSubscription = async () => null;
      PushManager.prototype.subscribe = () => new Promise(() => (window.isSubscribing = true));
    },
    { permissions: ['notifications'], serviceWorkers: 'allow' },
  );
  await china.clock.install();
  await press(china, 'Notify me');
  await press(china, 'Turn on');
  await china.waitForFunction(() => window.isSubscribing);
  await china.clock.fastForward(15_000);
  await expect(china.getByRole('dialog')).toContainText('out of reach in mainland China');
  await expectAccessible(china);
});
