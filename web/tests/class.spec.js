import { readFile } from 'node:fs/promises';
import jsQR from 'jsqr';
import { NETWORK_NOISE, PHONE, expect, expectAccessible, play, press, test } from './support.js';

const LIST = 'Grade 7 Sampaguita\n\nSurname\tFirst name\nPeña\tJosé\nCruz\tAna\n\t\nCruz\tAna\n\t=1+1\n';
const NAMES = ['José Peña', 'Ana Cruz (1)', 'Ana Cruz (2)', '=1+1'];

const link = (page, name) => page.getByRole('link', { name, exact: true }).click();
const column = (page, selector) => page.locator(`.standings tbody ${selector}`);

/** What a phone's camera would read. */
async function scan(image) {
  await expect(image).toHaveJSProperty('complete', true);
  await expect(image).toHaveAttribute('src', /^blob:/);
  const pixels = await image.evaluate(async (element) => {
    await element.decode();
    const canvas = new OffscreenCanvas(200, 200).getContext('2d');
    canvas.drawImage(element, 0, 0, 200, 200);
    return [...canvas.getImageData(0, 0, 200, 200).data];
  });
  return jsQR(Uint8ClampedArray.from(pixels), 200, 200).data;
}

/** Presses the first pit that it may, whenever there is one, at whichever board it is taken to. */
const playByItself = (page) =>
  page.evaluate(() => setInterval(() => document.querySelector('[data-move]')?.click(), 100));

test.use({ flags: '--base-path /games' });

test('a class goes from a pasted list to final standings', async ({ server, visit }) => {
  const teacher = await visit('/tournaments');
  await link(teacher, 'New tournament');
  await teacher.getByLabel('Name of the tournament').fill('7B cup');
  await teacher.getByLabel('Rounds', { exact: true }).fill('2');
  await teacher.getByLabel('I start each round myself').check();
  await teacher.getByText('Rules and timing').click();
  await teacher.getByLabel('Pits in a row').selectOption('3');
  await teacher.getByLabel('In each pit').selectOption('2');
  await expectAccessible(teacher);
  await press(teacher, 'Create the tournament');

  await press(teacher, 'Add a class');
  await teacher.getByLabel('Paste the names').fill(LIST);
  await press(teacher, 'Read the list');
  await expect(teacher.getByLabel('The names that were read')).toHaveValue('José Peña\nAna Cruz\nAna Cruz\n=1+1');
  await expect(teacher.getByRole('dialog')).toContainText('Line 1, a title: Grade 7 Sampaguita');
  await expect(teacher.getByRole('dialog')).toContainText('Some pupils share a name');
  const api = new URL(teacher.url()).pathname.replace('/games/t/', '/tournaments/');
  expect((await server.api('GET', api)).standings).toEqual([]);
  await press(teacher, 'Enter 4 pupils');

  // The last pupil loses the card, and types the code of a new one.
  await expect(teacher.locator('.cards h2')).toHaveText(NAMES);
  const lostCard = teacher.locator('.cards > li').last();
  const lost = await lostCard.locator('.code').textContent();
  await lostCard.getByRole('button').click();
  await teacher.getByRole('dialog').getByRole('button', { name: 'New card' }).click();
  await expect(lostCard.locator('.code')).not.toHaveText(lost);
  const pupils = [];
  for (const at of [0, 1, 2]) {
    const address = await scan(teacher.locator('.cards .qr').nth(at));
    expect(address).toMatch(/\/games\/card#code=[\w-]+$/);
    pupils.push(await visit(address, PHONE));
  }
  const typist = await visit('/card', { ...PHONE, allowed: NETWORK_NOISE });
  await typist.getByLabel('The code on your card').fill(lost);
  await press(typist, 'Sign in');
  await expect(typist.getByText('That code doesn’t work')).toBeVisible();
  await typist.getByLabel('The code on your card').fill((await lostCard.locator('.code').textContent()).toLowerCase());
  await press(typist, 'Sign in');
  pupils.push(typist);
  await expect(pupils[0].getByText('You are in, José Peña')).toBeVisible();

  await link(teacher, 'Back to the tournament');
  await expect(column(teacher, '.badge')).toHaveText(Array(4).fill('signed in'));

  // A pupil who is withdrawn before the start stays on the list, and is brought back.
  await press(teacher, 'Withdraw José Peña');
  await expect(teacher.getByRole('dialog')).toContainText('They stay on the list');
  await press(teacher, 'Withdraw');
  await expect(pupils[0].getByText('You have been withdrawn.')).toBeVisible();
  await expect(teacher.locator('.progress')).toHaveText('3 players have entered.');
  await press(teacher, 'Bring José Peña back');
  await expect(pupils[0].getByText('You are in, José Peña')).toBeVisible();

  const projector = await visit(`${teacher.url()}/boards`);
  await expect(projector.getByRole('button', { name: /^Start round/ })).toHaveCount(0);
  await link(teacher, 'All boards');
  await teacher.locator('.projector').getByRole('button', { name: 'Start round 1' }).click();
  await link(teacher, '7B cup');
  for (const pupil of pupils) await expect(pupil).toHaveURL(/\/r\//);
  await expect(projector.locator('.wall .board')).toHaveCount(2);
  await Promise.all(pupils.map(playByItself));
  await press(teacher, 'Start round 2');
  for (const page of [teacher, projector, ...pupils])
    await expect(page.locator('.progress')).toContainText(/won the|share first/);

  // The teacher corrects a result, and everyone's standings follow.
  await teacher.getByLabel('Games', { exact: true }).check();
  await teacher
    .getByRole('button', { name: /^Set the result of/ })
    .first()
    .click();
  await press(teacher, 'No points for either');
  await expect(teacher.locator('.fixture .tally').first()).toHaveText('0 – 0');
  const { standings, games } = await server.api('GET', api);
  expect(games.map(({ result }) => result.reason)).toEqual(['score', 'score', 'aborted', 'score']);
  // The second seat is drawn above the board.
  const lastBoard = projector.locator('.wall li').last().locator('.seat .tally');
  await expect(lastBoard).toHaveText({ 0: ['0', '1'], 1: ['1', '0'], null: ['½', '½'] }[games[3].result.winner]);
  const points = standings.map(({ points }) => String(points).replace(/^0\.5|\.5/, '½'));
  await expect(column(pupils[0], '.points')).toHaveText(points);
  await expect(column(pupils[0], 'bdi')).toHaveText(standings.map(({ number }) => NAMES[number - 1]));
  await teacher.getByLabel('Cross-table').check();
  for (const page of [teacher, projector, pupils[0]]) await expectAccessible(page);

  const [download] = await Promise.all([teacher.waitForEvent('download'), press(teacher, 'Results (CSV)')]);
  expect(download.suggestedFilename()).toBe('7B cup.csv');
  expect(await readFile(await download.path(), 'utf8')).toMatch(/^\ufeffRank,Name,[^]*\r\n\d,'=1\+1,4,/);
});

test('a guest enters a knockout by its link, and the bracket shows who went through', async ({ server, visit }) => {
  const { token } = await server.api('POST', '/guests', {});
  const { id } = await server.api('POST', '/tournaments', { name: 'Cup', game: 'kalah', format: 'knockout' }, token);
  const guest = await visit(`/t/${id}`, PHONE);
  await guest.getByLabel('Your name').fill('Lea');
  await press(guest, 'Enter the tournament');
  await expect(guest.getByText('You are in, Lea')).toBeVisible();
  await server.api('POST', `/tournaments/${id}/entrants`, {}, token);
  const [game] = (await server.api('POST', `/tournaments/${id}/start`, {}, token)).games;
  await expect(guest.getByRole('link', { name: 'Cup' })).toBeVisible();
  await expect(guest).toHaveURL(new RegExp(`/r/${game.id}$`));

  const winner = game.players.findIndex(({ name }) => name === 'Lea');
  // The lot decides whether Lea has to move before she waits.
  if (winner === 0) await play(guest, '1');
  await expect(guest.locator('.status')).toContainText('They have 1 minute for their first move');
  await server.api('PUT', `/tournaments/${id}/games/${game.id}/result`, { winner }, token);
  await guest.getByLabel('Bracket').check();
  await expect(guest.locator('.bracket strong bdi')).toHaveText(['Lea']);
  await expectAccessible(guest);
});
