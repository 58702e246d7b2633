// Each game to its end, between two browsers with a third watching, through a restart of the server.
import { MELON_GAME, stateAfter, stateOf } from './calls.js';
import { NETWORK_NOISE, PHONE, expect, headline, play, test } from './support.js';

/** The usual pauses between tries would add up over a whole game. */
const OFTEN = { intervals: [30] };

/** What a board tells a screen reader, hole by hole or point by point. */
const labels = (page) => page.locator('.controls button').evaluateAll((all) => all.map((each) => each.ariaLabel));

function labelsOf({ position }, unit) {
  const names = ['Ana', 'Ben'];
  if (position.board) {
    return [...position.board].map((seat, at) => `Point ${'abcdefghijklmnopqrstu'[at]}: ${names[seat] ?? 'empty'}`);
  }
  const holds = (count) => `${count} ${unit}${count === 1 ? '' : 's'}`;
  return names.flatMap((name, seat) => [
    ...position.pits[seat].map((count, at) => {
      return `${name}, pit ${at + 1}: ${position.burnt?.[seat].includes(at + 1) ? 'burnt' : holds(count)}`;
    }),
    `${name}, store: ${holds(position.stores[seat])}`,
  ]);
}

const choosable = (page) => page.locator('[data-move]').evaluateAll((all) => all.map((each) => each.dataset.move));

/** Tabs to each control and presses Enter, with no pointer. */
async function playByKeyboard(page, move) {
  for (const place of move.split('-')) {
    await page.locator(`[data-move="${place}"]`).waitFor();
    for (let presses = 0; ; presses++) {
      const direction = await page.locator(`[data-move="${place}"]`).evaluate((target) => {
        if (target === document.activeElement) return null;
        return target.compareDocumentPosition(document.activeElement) === Node.DOCUMENT_POSITION_FOLLOWING
          ? 'Shift+Tab'
          : 'Tab';
      });
      if (!direction) break;
      expect(presses).toBeLessThan(40);
      await page.keyboard.press(direction);
    }
    await page.keyboard.press('Enter');
  }
}

const GAMES = [
  { setup: { game: 'kalah' }, unit: 'seed', signal: 'SIGKILL', move: playByKeyboard },
  {
    setup: { game: 'sungka', rules: { pits: 5, seeds: 2, rounds: 2 } },
    unit: 'shell',
    signal: 'SIGTERM',
    options: PHONE,
  },
  { setup: { game: 'watermelon' }, signal: 'SIGKILL', script: MELON_GAME },
];

for (const { setup, unit, signal, move = play, options, script } of GAMES) {
  test(`${setup.game} is played to its end through ${signal}`, async ({ server, startGame, visit }) => {
    const { id, ana, ben } = await startGame(setup, options);
    const pages = [ana, ben, await visit(`/r/${id}`)];
    let state = await stateOf(server, id);
    for (let count = 0; !state.result; count++) {
      if (count === 5) {
        for (const page of pages) page.allowed = NETWORK_NOISE;
        await server.stop(signal);
        await expect(ana.locator('.link-state')).toContainText(signal === 'SIGTERM' ? 'restarting' : 'Reconnecting');
        await server.start();
        for (const page of pages) {
          await expect(page.locator('.link-state')).toBeEmpty();
          page.allowed = undefined;
        }
      }
      const [seat] = state.to_move;
      const legal = state.legal[seat];
      await expect
        .poll(() => choosable(pages[seat]), OFTEN)
        .toEqual([...new Set(legal.map((each) => each.split('-')[0]))]);
      await move(pages[seat], script?.[count] ?? legal[(count * 7) % legal.length]);
      state = await stateAfter(server, id, state);
      await expect.poll(() => labels(pages[2]), OFTEN).toEqual(labelsOf(state, unit));
      expect(await choosable(pages[2])).toEqual([]);
    }

    const { winner } = state.result;
    const { moves } = await server.api('GET', `/matches/${id}`);
    expect(moves.length).toBeGreaterThan(10);
    for (const [seat, page] of pages.entries()) {
      const words = winner === null ? 'A draw' : winner === seat ? 'You win!' : `${['Ana', 'Ben'][winner]} wins`;
      await expect(headline(page)).toHaveText(words);
      await expect(page.getByRole('log')).toContainText(words);
      await expect(page.locator('.move')).toHaveText(moves.map(({ move }) => move));
      expect(await labels(page)).toEqual(labelsOf(state, unit));
    }
  });
}
