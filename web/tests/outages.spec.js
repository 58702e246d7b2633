import { spawn } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { command, guests, movesOf, startRoom } from './calls.js';
import { NETWORK_NOISE, PHONE, expect, expectAccessible, headline, play, test } from './support.js';

const OPTIONS = { ...PHONE, allowed: NETWORK_NOISE };

/** Ana's clock has just begun to run. */
async function runningClock(startGame, seconds) {
  const game = await startGame({ game: 'kalah', clock: { initial_s: seconds } }, OPTIONS);
  await play(game.ana, '1');
  await play(game.ben, '1');
  await expect(headline(game.ana)).toHaveText('Your turn');
  return game;
}

async function expectStandingClock(page) {
  await expect(page.getByText('the time will be given back')).toBeVisible();
  const shown = await page.locator('.clock').allTextContents();
  await sleep(1000);
  expect(await page.locator('.clock').allTextContents()).toEqual(shown);
  expect(shown.join()).not.toContain('0:00');
}

test('a crash with four seconds left loses nobody the game', async ({ server, startGame }) => {
  const { id, ana, ben } = await runningClock(startGame, 4);
  await server.stop();
  await play(ana, '6');
  await Promise.all([ana, ben].map(expectStandingClock));
  await expectAccessible(ana);

  // Her browser's next try comes long after the server is back, as it may once it has backed off.
  await ana.context().setOffline(true);
  await server.start();
  await sleep(6000);
  await ana.context().setOffline(false);
  await expect.poll(() => movesOf(server, id)).toEqual(['1', '1', '6']);
  await expect(ana.getByText('given back')).toHaveCount(0);
});

test('a server that hangs is noticed before a low clock shows zero', async ({ server, startGame }) => {
  const { id, ana } = await runningClock(startGame, 6);
  server.signal('SIGSTOP');
  await expectStandingClock(ana);
  await sleep(4000);
  await expectStandingClock(ana);
  server.signal('SIGCONT');
  await play(ana, '6');
  await expect.poll(() => movesOf(server, id)).toEqual(['1', '1', '6']);
});

test('a database that is locked stops the clocks on the page too', async ({ server, startGame }) => {
  const { id, ana, ben } = await runningClock(startGame, 6);
  const other = spawn('sqlite3', [server.database], { stdio: ['pipe', 'ignore', 'inherit'] });
  other.stdin.write('.timeout 5000\nBEGIN IMMEDIATE;\n');
  await expectStandingClock(ben);
  await play(ana, '6');
  await sleep(4000);
  await expectStandingClock(ana);
  other.stdin.end();
  await expect.poll(() => movesOf(server, id)).toEqual(['1', '1', '6']);
});

test("a player's own lost connection stops no clock", async ({ startGame }) => {
  const { ana } = await runningClock(startGame, 9);
  await ana.context().setOffline(true);
  await expect(ana.getByText('No connection. Reconnecting…')).toBeVisible();
  const shown = await ana.locator('.clock[data-running]').textContent();
  await expect(ana.locator('.clock[data-running]')).not.toHaveText(shown);
});

test('after a backup is restored, pages go back to it and send no old move', async ({ server, startGame, visit }) => {
  const { id, ana, ben } = await startGame({ game: 'kalah' }, OPTIONS);
  const cup = await server.api(
    'POST',
    '/tournaments',
    { name: 'Cup', game: 'kalah', format: 'swiss' },
    ana.session.token,
  );
  await play(ana, '1');
  await expect(headline(ben)).toHaveText('Your turn');
  await server.stop('SIGTERM');
  copyFileSync(server.database, `${server.database}.backup`);
  await server.start();

  await server.api('POST', `/tournaments/${cup.id}/entrants`, {}, ben.session.token);
  const follower = await visit(`/t/${cup.id}`, OPTIONS);
  await expect(follower.getByText('Ben')).toBeVisible();
  await play(ben, '6');
  await expect(headline(ana)).toHaveText('Your turn');
  await server.stop('SIGTERM');
  await play(ana, '2');
  copyFileSync(`${server.database}.backup`, server.database);
  await server.start();

  await expect(ana.getByText('The server lost the last moves.')).toBeVisible();
  await expect(headline(ben)).toHaveText('Your turn');
  await expect(ben.locator('.move')).toHaveText(['1']);
  await expect(follower.getByText('Ben')).toHaveCount(0);
  // The turn for which Ana's move was meant comes again.
  await play(ben, '1');
  await expect(headline(ana)).toHaveText('Your turn');
  await expect(ana.locator('.move')).toHaveText(['1', '1']);
  expect(await movesOf(server, id)).toEqual(['1', '1']);
});

test('a game by correspondence says when it will be called off', async ({ server, visit }) => {
  const [session, ben] = await guests(server, 'Ana', 'Ben');
  const id = await startRoom(server, session, ben, { clock: { days_per_move: 3 } });
  const ana = await visit(`/r/${id}`, { session, ...PHONE });
  const notice = /^First move by .+, or it’s called off/;
  await expect(ana.locator('.status').getByText(notice)).toBeInViewport();
  await play(ana, '1');
  await expect(headline(ana)).toHaveText('Ben to move');
  await command(server, id, ben, { type: 'move', turn: 1, move: '1' });
  await expect(headline(ana)).toHaveText('Your turn');
  await expect(ana.locator('.status').getByText(notice)).toHaveCount(0);

  const race = await startRoom(server, session, ben, { game: 'sungka', clock: { days_per_move: 3 } });
  const detail = (await visit(`/r/${race}`, { session, ...PHONE, locale: 'fil' })).locator('.status span');
  await expect(detail).toHaveText(/^Sabay maghuhulog\. Kanselado sa .+ tira\.$/);
});
