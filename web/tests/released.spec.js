// What the client has stored in browsers, spelled out. A later client must still read it, so never change these values.
import { guest, movesOf, startSlowGames } from './calls.js';
import { expect, test } from './support.js';

test("a waiting move, a puzzle's try and a second player are read as they were stored", async ({ server, visit }) => {
  const { ana, ids } = await startSlowGames(server, 1);
  const cy = await guest(server, 'Cy');
  const player = ana.player.id;
  const [room] = ids;
  const stored = {
    players: [ana, cy].map(({ player, token }) => ({ player: { id: player.id, name: player.name }, token })),
    'outbox/1-2': {
      id: '1-2',
      order: 1,
      player,
      room,
      seat: 0,
      command: { type: 'move', turn: 2, move: '6' },
      game: 'kalah',
      opponent: 'Ben',
      turn: 2,
      ply: 2,
      position: '{"pits":[[0,5,5,5,5,4],[0,5,5,5,5,4]],"stores":[0,0]}',
    },
    [`practice/${player}/kalah/1-1`]: {
      player,
      game: 'kalah',
      puzzle: '1-1',
      attempt: { moves: ['5'] },
      at: Date.now(),
    },
  };
  const page = await visit('/account', { session: ana });
  await page.evaluate((stored) => {
    for (const [key, value] of Object.entries(stored)) localStorage.setItem(`melonpit/${key}`, JSON.stringify(value));
  }, stored);
  await page.reload();

  await expect.poll(() => movesOf(server, room)).toEqual(['1', '1', '6']);
  const firstTries = async () => (await server.api('GET', '/me/puzzles/kalah', undefined, ana.token)).first_tries;
  await expect.poll(firstTries).toBe(1);
  await page.getByRole('listitem').filter({ hasText: 'Cy' }).getByRole('button', { name: 'Switch' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Cy' })).toContainText('Playing now');
});
