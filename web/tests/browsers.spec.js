// Browsers other than today's Chromium. Presses are made by script, since WebKit's driver can hang on real ones.
import { startFirefox, startWebKit } from '../tools/other-browsers.js';
import { MELON_GAME, command, stateAfter } from './calls.js';
import { GAMES, expect, test } from './support.js';

const SETUPS = {
  kalah: { rules: { pits: 4, seeds: 2 } },
  sungka: { rules: { pits: 5, seeds: 2 } },
  watermelon: { script: MELON_GAME },
};

for (const [name, start] of Object.entries({ Firefox: startFirefox, WebKit: startWebKit })) {
  test(`a new guest joins and plays a game of each kind to its end in ${name}`, async ({ server }) => {
    const browser = await start();
    const run = (script, ...values) => browser.evaluate(`(${script})(...${JSON.stringify(values)})`);
    const press = (selector) =>
      expect(() => run((it) => document.querySelector(it).click(), selector)).toPass({
        intervals: [50],
        timeout: 30_000,
      });
    try {
      for (const game of GAMES) {
        const { rules, script } = SETUPS[game];
        const ana = await server.api('POST', '/guests', { name: 'Ana' });
        const { id } = await server.api('POST', '/rooms', { game, rules, seat: 1 }, ana.token);
        const read = () => server.api('GET', `/rooms/${id}`);
        await browser.open(`${server.url}/r/${id}`);
        await run(() => {
          localStorage.setItem('melonpit/speed', '"fast"');
          window.faults = [];
          addEventListener('error', ({ message }) => window.faults.push(message));
          addEventListener('unhandledrejection', ({ reason }) => window.faults.push(String(reason)));
        });
        await press('[data-join]');
        await expect.poll(async () => (await read()).status).toBe('playing');

        let state = await read();
        for (let count = 0; !state.result; count++) {
          const { turn, legal, to_move } = state;
          const move = script?.[count] ?? legal[to_move[0]][0];
          if (to_move[0] === 1) await command(server, id, ana, { type: 'move', turn, move });
          else for (const place of move.split('-')) await press(`[data-move="${place}"]`);
          state = await stateAfter(server, id, state);
        }

        const words = ['You win!', 'Ana wins'][state.result.winner] ?? 'A draw';
        await expect.poll(() => run(() => document.querySelector('.status strong').textContent)).toBe(words);
        const board = await run(() => document.querySelector('.controls').getBoundingClientRect().toJSON());
        expect(Math.min(board.width, board.height), game).toBeGreaterThan(140);
        expect(await run(() => [...window.faults, ...document.querySelectorAll('body > .notice')])).toEqual([]);
      }
    } finally {
      await browser.close();
    }
  });
}

test('a browser that is too old is told so in each language', async ({ visit }) => {
  const page = await visit('/learn', { allowed: /is not a function/ });
  await expect(page.getByText('too old')).toHaveCount(0);
  await page.addInitScript(() => delete Array.prototype.at);
  await page.reload();
  await expect(page.locator('body > .notice')).toContainText(['too old', 'Masyadong luma', '太旧', 'Chrome 92']);
});
