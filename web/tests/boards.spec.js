import {
  DESKTOP,
  MOVING,
  PHONE,
  SIDEWAYS,
  expect,
  expectAccessible,
  headline,
  loaded,
  play,
  press,
  test,
} from './support.js';

/** Puts a setup on the board for two at one device. */
async function setUp(page, setup) {
  await page.evaluate((line) => localStorage.setItem('melonpit/local', JSON.stringify(line)), { moves: [], ...setup });
  await page.reload();
  await loaded(page);
  await page.locator('[data-move]').first().waitFor();
}

const boxes = (locator) => locator.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
const counts = async (page) => (await page.locator('.count text').allTextContents()).join(' ');

for (const [name, screen] of Object.entries({ upright: PHONE, sideways: SIDEWAYS, desktop: DESKTOP })) {
  test(`the smallest, usual and largest boards fit a screen that is ${name}`, async ({ visit }) => {
    const page = await visit('/local', screen);
    const kalah = [3, 6, 12].map((pits) => ({ game: 'kalah', rules: { pits, seeds: pits } }));
    const sungka = [5, 7, 9].map((pits) => ({ game: 'sungka', rules: { pits, seeds: pits } }));
    for (const setup of [...kalah, ...sungka, { game: 'watermelon' }]) {
      await setUp(page, setup);
      await expect(page.locator('.frame')).toBeInViewport({ ratio: 0.999 });
      await expect(page.locator('.status')).toBeInViewport({ ratio: 0.999 });
      for (const { width, height } of await boxes(page.locator('[data-move]'))) {
        expect(Math.min(width, height), JSON.stringify(setup)).toBeGreaterThanOrEqual(28);
        expect(width * height, JSON.stringify(setup)).toBeGreaterThanOrEqual(39 * 39);
      }
    }
  });
}

test("each player's own side is nearest, and Sungka can be mirrored", async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'sungka' });
  const at = async (page, label) => (await boxes(page.getByRole('button', { name: label })))[0];
  expect((await at(ana, 'Ana, pit 1')).y).toBeGreaterThan((await at(ana, 'Ben, pit 1')).y);
  expect((await at(ben, 'Ben, pit 1')).y).toBeGreaterThan((await at(ben, 'Ana, pit 1')).y);
  expect((await at(ben, 'Ben, store')).x).toBeGreaterThan((await at(ben, 'Ben, pit 1')).x);
  await press(ben, 'Settings');
  await ben.getByLabel('Sow Sungka clockwise').check();
  await press(ben, 'Close');
  expect((await at(ben, 'Ben, store')).x).toBeLessThan((await at(ben, 'Ben, pit 1')).x);
});

/** Records every state of the counts that the board shows from now on. */
const film = (page) =>
  page.evaluate(() => {
    window.film = [];
    new MutationObserver(() => {
      const frame = [...document.querySelectorAll('.count text')].map((count) => count.textContent).join(' ');
      if (frame !== window.film.at(-1)) window.film.push(frame);
    }).observe(document.querySelector('.board'), { subtree: true, childList: true });
  });

test('a move is sown seed by seed, unless motion is reduced', async ({ visit }) => {
  const page = await visit('/local', MOVING);
  const setup = {
    game: 'kalah',
    rules: { pits: 4 },
    start: {
      position: {
        pits: [
          [2, 1, 0, 3],
          [2, 6, 1, 2],
        ],
        stores: [0, 0],
      },
      seat: 0,
    },
  };
  const watch = async () => {
    await setUp(page, setup);
    await film(page);
    await play(page, '1');
    await expect(headline(page)).toHaveText('Green to move');
    return (await page.evaluate(() => window.film)).filter((frame) => frame !== '2 1 0 3 0 2 6 1 2 0');
  };
  const captured = '0 2 0 3 7 2 0 1 2 0';
  expect(await watch()).toEqual(['0 1 0 3 0 2 6 1 2 0', '0 2 0 3 0 2 6 1 2 0', '0 2 1 3 0 2 6 1 2 0', captured]);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await watch()).toEqual([captured]);
});

test('both hands of a race drop at once, and a press skips to the end without choosing', async ({ server, visit }) => {
  const page = await visit('/local', MOVING);
  const first = { seat: 0, move: '7' };
  const second = { seat: 1, move: '7' };
  await setUp(page, { game: 'sungka', moves: [first] });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await play(page, '7');
  await expect(page.locator('.hand text')).toHaveText(['7', '7']);
  await expect(page.locator('[data-move]')).toHaveCount(0);
  while ((await page.locator('.hand text').first().textContent()) === '7') await page.clock.runFor(20);
  await expect(page.locator('.hand text')).toHaveText(['6', '6']);
  expect(await counts(page)).toBe('7 7 7 7 7 7 0 1 7 7 7 7 7 7 0 1');

  await page.getByRole('button', { name: 'Red, pit 2' }).click({ force: true });
  const { position } = await server.api('POST', '/positions', { game: 'sungka', moves: [first, second] });
  await expect
    .poll(() => counts(page))
    .toBe([0, 1].flatMap((seat) => [...position.pits[seat], position.stores[seat]]).join(' '));
  await expect(page.locator('.move')).toHaveCount(2);
});

test('a piece moves by a drag, by its letters, and by arrow keys', async ({ visit }) => {
  const page = await visit('/local');
  await setUp(page, { game: 'watermelon', rules: { setup: 'fixed' } });
  const point = (letter) => page.getByRole('button', { name: `Point ${letter}:` });
  await point('o').dragTo(point('u'), { force: true });
  await expect(point('o')).toHaveAccessibleName('Point o: Red');
  await point('o').dragTo(point('s'), { force: true });
  await expect(point('s')).toHaveAccessibleName('Point s: Red');
  await page.keyboard.type('mq');
  await expect(point('q')).toHaveAccessibleName('Point q: Green');
  for (const key of ['ArrowDown', 'ArrowDown', 'Enter', 'ArrowUp', 'Space']) await page.keyboard.press(key);
  await expect(page.locator('.move')).toHaveText(['o-s', 'm-q', 's-u']);
  await expect(page.getByRole('log')).toContainText('Red moved s to u.');
});

test('two on one device keep their Sungka choices secret', async ({ visit }) => {
  const page = await visit('/', PHONE);
  await page.getByRole('radio', { name: 'Sungka' }).tap();
  await page.getByRole('radio', { name: 'Same device' }).tap();
  await press(page, 'Play on this device');
  await expect(page.locator('.status')).toContainText('Green, look away!');
  const before = await counts(page);
  await play(page, '4');
  await expect(page.getByRole('button', { name: 'Green is ready' })).toBeFocused();
  await expectAccessible(page);
  await press(page, 'Green is ready');
  await expect(page.locator('[data-chosen], [data-last], .move')).toHaveCount(0);
  await expect(page.getByRole('log')).not.toContainText('pit 4');
  expect(await counts(page)).toBe(before);
  await play(page, '2');
  await expect(page.locator('.move')).toHaveText(['4', '2']);
  await press(page, 'Undo');
  await expect(page.locator('.move')).toHaveCount(0);
  expect(await counts(page)).toBe(before);
});

test('a table that falls behind catches up at once', async ({ startGame }) => {
  const position = {
    pits: [
      [6, 5, 4, 3, 2, 1],
      [4, 4, 4, 4, 4, 4],
    ],
    stores: [0, 0],
  };
  const { ana, ben } = await startGame({ game: 'kalah', start: { position, seat: 0 } });
  await ben.emulateMedia(MOVING);
  await ben.clock.install();
  await ben.clock.pauseAt(Date.now() + 3_600_000);
  for (const move of '6564') await play(ana, move);
  await expect(ben.locator('[data-animating]')).toBeVisible();
  await play(ana, '6');
  await expect(ben.locator('.move')).toHaveText([...'65646']);
  expect(await counts(ben)).toBe(await counts(ana));
});

test('sounds and animation can be turned off', async ({ visit }) => {
  const page = await visit('/local', MOVING);
  await page.evaluate(() => {
    window.notes = 0;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => window.notes++;
  });
  const notes = () => page.evaluate(() => window.notes);
  await play(page, '1');
  await expect(headline(page)).toHaveText('Green to move');
  const heard = await notes();
  expect(heard).toBeGreaterThan(0);
  await press(page, 'Settings');
  await page.getByLabel('Quiet sounds').uncheck();
  await press(page, 'Close');
  await play(page, '1');
  await expect(headline(page)).toHaveText('Red to move');
  expect(await notes()).toBe(heard);

  await press(page, 'Settings');
  await page.getByRole('radio', { name: 'Instant' }).click();
  await press(page, 'Close');
  await film(page);
  await play(page, '6');
  await expect(headline(page)).toHaveText('Green to move');
  expect(await page.evaluate(() => window.film)).toEqual([await counts(page)]);
});
