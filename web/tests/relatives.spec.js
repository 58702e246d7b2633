// A whole game by correspondence between two new guests on phones, with all that days do to it.
import { stateAfter } from './calls.js';
import { skipOfflineCopy, test } from './push-support.js';
import { NETWORK_NOISE, PHONE, expect, goTo, headline, loaded, play, press } from './support.js';

const OPTIONS = { ...PHONE, allowed: NETWORK_NOISE };
const DAY_MS = 24 * 3600 * 1000;

async function turnOnNotifications(page, allowPush) {
  const device = await allowPush(page);
  await press(page, 'Settings');
  await page.getByLabel('Notify me').check();
  await expect(page.getByText('You will be told')).toBeVisible();
  await goTo(page, '/');
  return device;
}

const openWaitingGame = (page) => page.locator('.mine').getByRole('link', { name: 'Your turn' }).click();
const goHome = (page) => page.getByRole('link', { name: 'Melonpit' }).click();

test('two guests finish a game through cleared storage, a day offline, a second phone and a restart', async ({
  server,
  visit,
  allowPush,
}) => {
  const lola = await visit('/', OPTIONS);
  await lola.getByRole('radio', { name: 'Kalah' }).tap();
  await lola.locator('main').getByLabel('Your name').fill('Lola');
  await lola.getByLabel('Clock', { exact: true }).selectOption({ label: '3 days a move' });
  // A small board, whose game still lasts past every mishap.
  await lola.getByText('Rules and more').tap();
  await lola.getByLabel('Pits in a row').selectOption('4');
  await lola.getByLabel('In each pit').selectOption('3');
  await press(lola, 'Get a link to play');
  const link = await lola.getByRole('textbox', { name: 'Link' }).inputValue();
  const id = link.split('/').at(-1);
  const read = () => server.api('GET', `/rooms/${id}`);

  const apo = await visit(link, OPTIONS);
  await apo.locator('[data-join]').tap();
  await expect.poll(async () => (await read()).status).toBe('playing');
  let state = await read();
  const pages = state.players[0].name === 'Lola' ? [lola, apo] : [apo, lola];
  const devices = [await turnOnNotifications(pages[0], allowPush), await turnOnNotifications(pages[1], allowPush)];
  const told = [[], []];
  const titles = (seat) => devices[seat].messages.map(({ title }) => title);

  async function expectToldOfTurn(seat) {
    told[seat].push('Your turn');
    await expect.poll(() => titles(seat)).toEqual(told[seat]);
  }

  /** Plays until the turn passes, and leaves the room. */
  async function takeTurn(seat) {
    while (state.to_move.includes(seat)) {
      await play(pages[seat], state.legal[seat].at(-1));
      state = await stateAfter(server, id, state);
    }
    if (!state.result) await goHome(pages[seat]);
  }

  const mishaps = {
    async 2(page) {
      await page.goto(`${server.url}/healthz`);
      await page.evaluate(() => localStorage.clear());
      await goTo(page, '/');
    },
    async 3(page, seat) {
      await openWaitingGame(page);
      await expect(headline(page)).toHaveText('Your turn');
      await goHome(page);
      await page.waitForFunction(async () => navigator.serviceWorker.controller && (await caches.match('/')));
      await page.context().setOffline(true);
      await page.clock.install();
      await page.reload();
      await openWaitingGame(page);
      const { seq } = state;
      await play(page, state.legal[seat].at(-1));
      await expect(headline(page)).toHaveText('Your move will be sent');
      await goHome(page);
      await page.clock.fastForward(DAY_MS);
      expect((await read()).seq).toBe(seq);
      await page.context().setOffline(false);
      state = await stateAfter(server, id, state);
      if (state.to_move.includes(seat)) await expectToldOfTurn(seat);
    },
    async 4(page, seat) {
      await press(page, 'Settings');
      await press(page, 'Move to another device');
      const signInLink = await page.getByRole('textbox', { name: 'Link' }).inputValue();
      const second = await visit(signInLink, { ...OPTIONS, prepare: skipOfflineCopy });
      await press(second, 'Sign in');
      await expect(second).toHaveURL(`${server.url}/`);
      await loaded(second);
      pages[seat] = second;
    },
    async 5() {
      await server.stop();
      await server.start();
    },
  };

  let seat = 0;
  for (let round = 0; ; round++, seat = 1 - seat) {
    await mishaps[round]?.(pages[seat], seat);
    if (state.to_move.includes(seat)) {
      await openWaitingGame(pages[seat]);
      await takeTurn(seat);
    }
    if (state.result) {
      expect(round).toBeGreaterThan(5);
      break;
    }
    await expectToldOfTurn(1 - seat);
  }

  const { winner } = state.result;
  await expect(headline(pages[seat])).toHaveText(winner === null ? 'A draw' : winner === seat ? 'You win!' : /wins$/);
  await expect.poll(() => titles(1 - seat)).toHaveLength(told[1 - seat].length + 1);
  expect(titles(seat)).toEqual(told[seat]);
  expect(devices.flatMap(({ messages }) => messages).filter(({ room }) => room !== id)).toEqual([]);
});
