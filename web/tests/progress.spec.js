// A class's progress page, and what a closed class's pupil sees.
import { readFileSync } from 'node:fs';
import { command, guests, startRoom } from './calls.js';
import { HOSTILE_NAME, PHONE, expect, expectAccessible, goTo, loaded, press, test } from './support.js';

async function makeClass(server, names) {
  const teacher = await server.api('POST', '/guests', { name: 'Teacher' });
  const { id, pupils } = await server.api('POST', '/classes', { name: '7B', names }, teacher.token);
  const sessions = await Promise.all(pupils.map(({ code }) => server.api('POST', '/sessions', { code })));
  return { id, teacher, pupils: sessions };
}

test('a teacher reads the progress on a phone, opens a game, and saves the sheet', async ({ server, visit }) => {
  const { id, teacher, pupils } = await makeClass(server, ['Ana Maria de los Santos', 'Bo', HOSTILE_NAME]);
  const [ana, bo] = pupils;
  for (const [loser, game] of [
    [ana, 'kalah'],
    [ana, 'kalah'],
    [bo, 'watermelon'],
  ]) {
    const room = await startRoom(server, ana, bo, { game });
    if (game === 'kalah') await command(server, room, ana, { type: 'move', turn: 0, move: '1' });
    await command(server, room, loser, { type: 'resign' });
  }
  // One of these zones is on another day than UTC, at any hour.
  const timezoneId = new Date().getUTCHours() < 11 ? 'Pacific/Pago_Pago' : 'Pacific/Kiritimati';
  const page = await visit(`/c/${id}/progress`, { session: teacher, ...PHONE, timezoneId });
  const cells = (row) => page.locator('tbody tr').nth(row).locator('td');
  await expect(page.getByText('2 of 3 played in this period.')).toBeVisible();
  await expect(cells(0)).toHaveText(['3', '1', '0', '2', '< 1 min', '0', '0']);
  await expect(page.locator('tbody a')).toHaveText(['Ana Maria de los Santos', 'Bo', HOSTILE_NAME]);
  await expectAccessible(page);
  await press(page, 'Won');
  await expect(page.locator('tbody a').first()).toHaveText('Bo');

  const day = (daysOn) => new Date(Date.now() + daysOn * 86_400_000).toLocaleDateString('sv', { timeZone: timezoneId });
  await page.getByLabel('Period').selectOption('dates');
  await page.getByLabel('From').fill(day(1));
  await expect(page.getByText('0 of 3 played')).toBeVisible();
  await page.getByLabel('To', { exact: true }).fill(day(-1));
  await expect(page.getByText('The period ends before it begins.')).toBeVisible();
  await page.getByLabel('Period').selectOption('week');
  await page.getByLabel('Game', { exact: true }).selectOption('kalah');
  await expect(cells(0)).toHaveText(['2', '2', '0', '0', '< 1 min', '0', '0']);

  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download (CSV)')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('\r\nBo,2,2,0,0,');

  await page.getByRole('link', { name: 'Bo', exact: true }).click();
  await expect(page.locator('a.item .badge')).toHaveText(['Won', 'Won']);
  await expectAccessible(page);
  await page.locator('a.item').first().click();
  await expect(page).toHaveURL(/\/m\//);
  await loaded(page);
  await page.goBack();
  await expect(page.locator('a.item')).toHaveCount(2);
});

test('a pupil is offered nothing public, and hears only the class', async ({ server, visit }) => {
  const { id, teacher, pupils } = await makeClass(server, ['Ana', 'Bo']);
  const [ana, bo] = pupils;
  const [zed, yan] = await guests(server, 'Zed', 'Yan');
  const page = await visit('/lobby', { session: ana, ...PHONE });
  await expect(page.getByText('the lobby is closed to you')).toBeVisible();
  await goTo(page, '/tournaments');
  await expect(page.locator('main h2')).toHaveCount(1);
  await expect(page.getByRole('link', { name: 'New tournament' })).toHaveCount(0);
  await goTo(page, '/');
  await page.locator('.setup summary').click();
  await expect(page.getByLabel('Who starts')).toBeVisible();
  await expect(page.getByLabel('Public: anyone can find this game')).toHaveAttribute('type', 'checkbox');
  await expect(page.getByLabel('Public: anyone can find this game')).toBeHidden();

  // Her socket gets a stranger's line, which her page must not show. Her classmate's comes after it.
  const room = await startRoom(server, teacher, zed);
  await server.api('PATCH', `/classes/${id}`, { open_play: true }, teacher.token);
  await goTo(page, `/r/${room}`);
  await expect(page.getByRole('button', { name: 'Good luck!' })).toBeVisible();
  await expect(page.getByLabel('Message')).toHaveCount(0);
  await server.api('POST', `/rooms/${room}/chat`, { text: 'Where do you live?' }, yan.token);
  await server.api('POST', `/rooms/${room}/chat`, { phrase: 'hello' }, bo.token);
  await expect(page.locator('.chat-log p')).toHaveText([/^Bo +Hello!$/]);
});
