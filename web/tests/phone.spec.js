// A room on a small screen, under a finger.
import {
  MOVING,
  PHONE,
  SIDEWAYS,
  expect,
  expectAccessible,
  goTo,
  headline,
  loaded,
  play,
  press,
  resign,
  test,
} from './support.js';

const LONG_NAME = 'W'.repeat(64);
const OPENINGS = { kalah: ['1', '1'], sungka: ['2', '4'], watermelon: ['a', 'g'] };

const boardBox = (page) => page.locator('.frame').boundingBox();

/** Fails unless each of these is wholly on the screen, holds its own words, and is covered by nothing. */
async function expectInView(page, ...selectors) {
  for (const selector of selectors) {
    await expect(page.locator(selector).first()).toBeVisible();
    const faults = await page.locator(selector).evaluateAll((all) =>
      all.flatMap((each) => {
        const { left, top, right, bottom } = each.getBoundingClientRect();
        const isOn = left >= 0 && top >= 0 && right <= innerWidth + 0.5 && bottom <= innerHeight + 0.5;
        const isOnTop = each.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        const fits = each.scrollHeight <= each.clientHeight + 2 && each.scrollWidth <= each.clientWidth + 2;
        return isOn && isOnTop && fits ? [] : [{ text: each.textContent, isOn, isOnTop, fits }];
      }),
    );
    expect(faults, selector).toEqual([]);
  }
}

/** Both taps carry their own times, so that a slow machine doesn't part them. `between` waits for the first's effect. */
async function doubleTap(page, target, between) {
  const { x, y, width, height } = await target.boundingBox();
  const session = await page.context().newCDPSession(page);
  const start = Date.now() / 1000;
  const tap = async (timestamp) => {
    const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
    await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints, timestamp });
    await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp: timestamp + 0.03 });
  };
  await tap(start);
  await between();
  await tap(start + 0.2);
}

test.describe(() => {
  test.use({ flags: '--claim-after 1s' });

  for (const [game, locale] of [
    ['kalah', 'zh-CN'],
    ['sungka', 'fil-PH'],
    ['watermelon', 'fil-PH'],
  ]) {
    test(`all that a game of ${game} asks for is on the first screen`, async ({ server, startGame, visit }) => {
      const { id, ana, ben } = await startGame({ game, clock: { initial_s: 600 } }, { ...PHONE, locale });
      const onBothSides = async (...selectors) => {
        for (const { viewport } of [SIDEWAYS, PHONE]) {
          await ana.setViewportSize(viewport);
          await expectInView(ana, '.clock', '.actions :is(a, button)', '.foot > button', ...selectors);
        }
        await expect.poll(() => boardBox(ana)).toEqual(box);
      };
      const action = (page, at) => page.locator('.actions button').nth(at).click();
      await play(ana, OPENINGS[game][0]);
      await play(ben, OPENINGS[game][1]);
      await expect(ana.locator('.move')).toHaveCount(2);
      const box = await boardBox(ana);
      await action(ben, 1);
      await onBothSides('.question p', '.question button');
      await ana.locator('.question button').last().click();
      await action(ana, 1);
      await ben.close();
      await onBothSides('.status', '.bar .notice:not([hidden])', '.bar button.primary');
      await expectAccessible(ana);
      await ana.locator('.bar button.primary').first().click();
      await expect(ana.locator('.status')).toHaveAttribute('data-tone', 'over');
      const back = await visit(`${server.url}/r/${id}`, { session: ben.session });
      await press(back, 'Rematch');
      await onBothSides('.status', '.question button');
    });
  }
});

test('a crowded row under the board says that it goes on, and moves nothing', async ({ server, startGame }) => {
  const { id, ana, ben } = await startGame({ game: 'kalah' }, { ...PHONE, locale: 'fil-PH' });
  const box = await boardBox(ana);
  await play(ana, '1');
  await server.api('POST', `/rooms/${id}/chat`, { text: 'Bukas ulit' }, ben.session.token);
  await server.api('POST', '/rooms', { game: 'kalah', bot: 1, seat: 0 }, ana.session.token);
  await ben.close();
  await expect(ana.locator('.bar :is(a, button):visible')).toHaveCount(4);
  await expect(ana.locator('.bar[data-more]')).toBeVisible();
  await expectInView(ana, '.bar :is(a, button):visible');
  await ana.locator('.bar .notice').scrollIntoViewIfNeeded();
  await expectInView(ana, '.bar .notice');
  expect(await boardBox(ana)).toEqual(box);
});

test('a review’s result is on the first screen', async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'kalah', rules: { pits: 3, seeds: 2 } }, PHONE);
  await play(ana, '1');
  await play(ben, '1');
  await resign(ana);
  await ana.getByRole('link', { name: 'Review' }).click();
  await expect(ana.locator('.status')).toContainText(/lost it at move|No single move lost/);
  await expectInView(ana, '.status span', '.stepper', '.actions button');
});

test('two players with one long name are told apart, and it breaks no dialog', async ({ server, visit }) => {
  const session = await server.api('POST', '/guests', { name: LONG_NAME });
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', seat: 0 }, session.token);
  const page = await visit(`/r/${id}`, { ...PHONE, name: LONG_NAME });
  await expectInView(page, '.cover h2', '[data-join]');
  await page.locator('[data-join]').click();
  await expect(page.locator('.plate .name')).toHaveText(['WWWWWWWW… (Red)', 'WWWWWWWW… (Green)']);
  await expect(headline(page)).toHaveText('WWWWWWWW… (Red) to move');
  await page.evaluate(async (name) => {
    const main = document.querySelector('script[type=module]').src;
    const { confirmAction } = await import(new URL('ui-dialog.js', main));
    confirmAction(name, name, name);
  }, LONG_NAME);
  await expectInView(page, 'dialog button', 'dialog h2');
});

test('a second tap does no harm to what has come under the finger', async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'kalah', clock: { days_per_move: 1 } }, PHONE);
  const named = (page, name) => page.getByRole('button', { name });
  await ben.emulateMedia(MOVING);
  await ben.clock.install();
  await ben.clock.pauseAt(Date.now() + 60_000);
  await play(ana, '1');
  await expect(ben.locator('[data-animating]')).toBeVisible();
  await doubleTap(ben, named(ben, 'Ben, pit 3'), () => expect(headline(ben)).toHaveText('Your turn'));
  await ben.emulateMedia({ reducedMotion: 'reduce' });
  await ben.clock.resume();
  await play(ben, '1');
  await expect(ana.locator('.move')).toHaveText(['1', '1']);

  await doubleTap(ana, named(ana, 'Offer a draw'), () => named(ana, 'Withdraw the draw offer').waitFor());
  await doubleTap(ana, named(ana, 'Give 1 day'), () => expect(ana.locator('.toast')).toContainText('You gave'));
  await doubleTap(ana, named(ana, 'Resign'), () => ana.getByRole('dialog').waitFor());
  await press(ana, 'Cancel');
  await expect(ben.getByText('Ana has given you 1 day')).toBeVisible();
  await press(ben, 'Accept');
  await expect(headline(ana)).toHaveText('A draw');

  // The same with a mouse.
  await press(ana, 'Rematch');
  await named(ana, 'Withdraw the rematch').waitFor();
  await ana.mouse.down({ clickCount: 2 });
  await ana.mouse.up({ clickCount: 2 });
  await press(ben, 'Decline');
  await expect(ana.locator('.toast')).toHaveText('Ben declined the rematch.');
});

test('a board is ready when its clock starts, behind earlier moves and on a phone that stalls', async ({
  server,
  startGame,
}) => {
  const setup = { game: 'sungka', rules: { opening: 'alternate' }, clock: { initial_s: 600 } };
  const { id, ana, ben } = await startGame(setup, PHONE);
  const read = () => server.api('GET', `/rooms/${id}`);
  let state = await read();
  /** Plays on until the turn passes, going again wherever that is possible. */
  async function playTurn(page, seat) {
    const { moves } = await server.api('GET', `/matches/${id}`);
    const before = moves.length;
    while (state.to_move[0] === seat) {
      let [move] = state.legal[seat];
      for (const each of state.legal[seat]) {
        const after = await server.api('POST', '/positions', {
          game: setup.game,
          rules: setup.rules,
          moves: [...moves, { seat, move: each }],
        });
        if (moves.length === before && after.to_move[0] === seat) move = each;
      }
      await play(page, move);
      moves.push({ seat, move });
      await expect.poll(async () => (state = await read()).ply).toBe(moves.length);
    }
    return moves.length - before;
  }
  await playTurn(ana, 0);
  await playTurn(ben, 1);
  await expect(headline(ana)).toHaveText('Your turn');

  await ben.clock.install();
  let allowance;
  ben.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => (allowance = JSON.parse(payload).allowance_ms?.[1] ?? allowance)),
  );
  await ben.emulateMedia(MOVING);
  await ben.reload();
  await loaded(ben);
  await expect(headline(ben)).toHaveText('Ana to move');
  await ben.clock.pauseAt(await ben.evaluate(() => Date.now() + 2000));
  // The first of Ana's moves is still on Ben's board when her last arrives.
  expect(await playTurn(ana, 0)).toBeGreaterThan(1);
  await expect(ben).toHaveTitle(/Your turn/);
  await expect(ben.locator('[data-animating]')).toBeVisible();
  // Each jump fires a timer only once, as on a phone that draws three frames in all.
  for (let frame = 0; frame < 3; frame++) await ben.clock.fastForward(Math.ceil(allowance / 3));
  await expect(headline(ben)).toHaveText('Your turn');
});

test('nothing typed or played is thrown away unasked', async ({ visit }) => {
  const page = await visit('/', { ...PHONE, name: 'Ana' });
  await press(page, 'Settings');
  const name = page.getByRole('dialog').getByLabel('Your name');
  await name.fill('Anna');
  for (const leave of [() => page.mouse.click(2, 2), () => name.press('Escape'), () => name.press('Escape')]) {
    await leave();
    await expect(page.getByRole('heading', { name: 'Discard what you typed?' })).toBeVisible();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toHaveCount(1);
    await expect(name).toHaveValue('Anna');
  }
  await press(page, 'Save');
  await expect(page.locator('form[aria-busy]')).toHaveCount(0);
  await page.mouse.click(2, 2);
  await expect(page.getByRole('dialog')).toHaveCount(0);

  // A field that is hidden doesn't hold the form up, and one that shows does.
  await page.getByLabel('Clock').selectOption('own');
  await page.getByRole('spinbutton').first().fill('');
  await press(page, 'Get a link to play');
  await expect(page.getByRole('spinbutton').first()).toBeFocused();
  await page.getByRole('radio', { name: 'Same device' }).click();
  await press(page, 'Play on this device');
  await play(page, '1');
  await expect(page.locator('.move')).toHaveCount(1);
  await goTo(page, '/');
  await press(page, 'Play on this device');
  await page.getByRole('link', { name: 'Go on with it' }).click();
  await expect(page.locator('.move')).toHaveCount(1);
  await goTo(page, '/');
  await press(page, 'Play on this device');
  await press(page, 'Start a new game');
  await expect(headline(page)).toHaveText('Red to move');
});

test('a lesson’s board stands as a game’s does, and a piece shows its letter', async ({ visit }) => {
  const page = await visit('/learn/sungka', PHONE);
  const isUpright = async () => {
    const { width, height } = await page.locator('.frame').first().boundingBox();
    return height > width;
  };
  await expect.poll(isUpright).toBe(true);
  await page.setViewportSize(SIDEWAYS.viewport);
  await expect.poll(isUpright).toBe(false);
  await goTo(page, '/learn/watermelon');
  await expect(page.locator('.lesson').nth(2).locator('.piece text')).toHaveText([...'abegilqt']);
});
