import { PHONE, expect, expectAccessible, goTo, headline, press, test } from './support.js';

test('a game is played on from within a race, and the editor says what it would lose', async ({ server, visit }) => {
  const page = await visit('/analysis#game=sungka&moves=0.1_1.3', { name: 'Ana', ...PHONE });
  await press(page, 'Edit the position');
  await expect(page.locator('.losses li')).toHaveText([/no opening race/, /\d+ shells in hand are left out/]);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Green, store' }).click();
  await expect(page.locator('.status')).toContainText('Part of the game is lost');
  await page.getByRole('radio', { name: '−1' }).click();
  await page.getByRole('button', { name: 'Green, store' }).click();
  await press(page, 'Analyse this');
  await expect(page.locator('.move')).toHaveCount(2);

  const ben = await visit('/history', { name: 'Ben' });
  for (const written of ['0.2_1.3', '0.2']) {
    await goTo(page, '/history');
    await goTo(page, `/analysis#game=sungka&moves=${written}`);
    await press(page, 'Play on from here');
    await page.getByLabel('Against').selectOption('');
    await press(page, 'Play');
    await expect(headline(page)).toHaveText('Waiting for an opponent');
    const moves = written.split('_').map(([seat, , move]) => ({ seat: Number(seat), move }));
    const { position, to_move } = await server.api('POST', '/positions', { game: 'sungka', moves });
    const id = page.url().split('/').at(-1);
    await goTo(ben, `/r/${id}`);
    await ben.locator('[data-join]').click();
    await expect(page.locator('[data-move]').first()).toBeVisible();
    expect(await server.api('GET', `/rooms/${id}`)).toMatchObject({ position, to_move });
  }
});
