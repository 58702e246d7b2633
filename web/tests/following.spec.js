import { guests } from './calls.js';
import { expect, goTo, sourcesOf, test } from './support.js';

/** Keeps the type of each frame that the page is sent, and the paths that it fetches. */
function record(page) {
  const seen = { frames: [], paths: [] };
  page.on('request', (request) => seen.paths.push(`${request.method()} ${new URL(request.url()).pathname}`));
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => seen.frames.push(JSON.parse(payload).type)),
  );
  return seen;
}

test('a page is sent only the changes to a tournament and to the lobby', async ({ server, visit }) => {
  const [teacher, ana, ben] = await guests(server, 'Teacher', 'Ana', 'Ben');
  const settings = { name: 'Cup', game: 'kalah', format: 'swiss', show_up_s: 3600, break_s: 3600 };
  const { id } = await server.api('POST', '/tournaments', settings, teacher.token);
  const path = `/tournaments/${id}`;
  for (const { token } of [ana, ben]) await server.api('POST', `${path}/entrants`, {}, token);
  await server.api('POST', `${path}/pupils`, { names: ['Cy', 'Di', 'Ed'] }, teacher.token);
  const openGame = ({ token }) => server.api('POST', '/rooms', { game: 'kalah', public: true }, token);
  const first = await openGame(ana);

  const page = await visit('/learn', { session: teacher });
  const seen = record(page);
  await goTo(page, '/lobby');
  const makers = page.locator('a.item .person bdi');
  await expect(makers).toHaveText(['Ana']);
  await openGame(ben);
  await expect(makers).toHaveText(['Ben', 'Ana']);
  await server.api('POST', `/rooms/${first.id}/commands`, { type: 'abort' }, ana.token);
  await expect(makers).toHaveText(['Ben']);
  expect(seen.frames).toContain('lobby_changes');

  const held = await page.evaluate(
    async ([id, root]) => {
      const { LiveTournament } = await import(new URL('tournaments/live-tournament.js', root));
      const span = { from: 0, count: 9 };
      const live = await LiveTournament.start(id, new AbortController().signal, { standings: { from: 1, count: 2 } });
      const answers = [await live.act('POST', '/start')];
      await live.show({ standings: span, games: span, chart: span });
      for (const game of live.shown.games.games) {
        answers.push(await live.act('PUT', `/games/${game.id}/result`, { body: { winner: 1 } }));
      }
      const { tournament, shown, counts } = live;
      return { answers, tournament, shown, counts, seconds: live.secondsUntil('next_round_in_ms') };
    },
    [id, await sourcesOf(page)],
  );
  const { standings, pairings, games, ...facts } = await server.api('GET', path);
  expect(held).toMatchObject({
    answers: [null, null, null],
    tournament: { ...facts, version: expect.any(Number), next_round_in_ms: expect.any(Number) },
    shown: { standings, games: { pairings, games, total: 3 }, chart: { rows: standings, pairings, total: 5 } },
    counts: { entrants: 5, present: 5, pupils: 3, connected: 0, inPlay: 0 },
  });
  expect(held.seconds).toBeGreaterThan(3000);
  expect(seen.frames.filter((type) => type === 'view')).toHaveLength(1);
  expect(seen.paths).not.toContain(`GET /api/v1${path}`);
});
