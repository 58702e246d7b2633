// Puzzles and lessons that the server remembers.
import {
  NETWORK_NOISE,
  PHONE,
  expect,
  expectAccessible,
  goTo,
  headline,
  loseAnswer,
  play,
  press,
  test,
} from './support.js';

const figures = (page) => page.locator('.puzzle-figures dd');
const verdict = (page) => page.locator('.puzzle-verdict');
const kept = (page, name) => page.evaluate((key) => JSON.parse(localStorage.getItem(`melonpit/${key}`)), name);

test('a miss outlasts a reload with no server, and the day is the player’s own', async ({ server, visit }) => {
  // It is another day there than in UTC, and at least half an hour from midnight.
  const timezoneId = Date.now() % 86_400_000 < 10.5 * 3_600_000 ? 'Pacific/Pago_Pago' : 'Pacific/Kiritimati';
  const page = await visit('/puzzles/kalah/1-1', { ...PHONE, timezoneId, allowed: NETWORK_NOISE });
  expect(await kept(page, 'session')).toBeNull();
  await page.evaluate(() => localStorage.setItem('melonpit/solved', '["/puzzles/kalah/2-9", "/puzzles/sungka/1-7"]'));

  // Not even the guest can be made.
  await page.route(/\/(guests|attempts)$/, (route) => route.abort());
  await play(page, '1');
  await expect(verdict(page)).toContainText('kept on this device');
  await page.reload();
  await expect(page.getByText('Solved earlier on this device: 2')).toBeVisible();
  await play(page, '5');
  await expect(headline(page)).toHaveText('Solved!');

  // The server hears of it, and its first answer is lost.
  await page.goto('about:blank');
  await page.route(/\/attempts$/, loseAnswer, { times: 1 });
  await page.unroute(/\/(guests|attempts)$/);
  await page.goto(`${server.url}/puzzles/kalah/1-1`);
  await expect(verdict(page)).toContainText('You solved this, but not at the first try. Rating: -');
  await expect(figures(page)).toHaveText([/^1[01]\d\d\?$/, '0', '0/1']);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Another puzzle' }).last().click();
  await expect(page).toHaveURL(/\/puzzles\/kalah\/1-2$/);
  // The last puzzle stays on the screen, with the same button, until this one has come.
  await expect(verdict(page)).toContainText('Your first try is rated');
  await press(page, 'Show the move');
  await expect(verdict(page)).toContainText('You missed the first try');

  const date = new Date().toLocaleDateString('sv', { timeZone: timezoneId });
  const { solution } = await server.api('GET', `/puzzles/kalah/daily?date=${date}`);
  await page.getByRole('link', { name: 'Today’s puzzle' }).click();
  await expect(page.locator('h1')).toHaveText('Today’s puzzle');
  for (const { seat, move } of solution) if (seat === solution[0].seat) await play(page, move);
  await expect(verdict(page)).toContainText('You solved this at the first try. Rating: +');
  const laptop = await visit('/puzzles/kalah/1-2', { session: await kept(page, 'session'), timezoneId });
  await expect(verdict(laptop)).toContainText('You missed the first try');
  await expect(figures(laptop)).toHaveText([/^\d+\?$/, '1', '1/3']);
  await expect(laptop.locator('.badge.good')).toHaveText('Solved');
});

test('on a shared tablet, each lesson goes to the pupil who finished it', async ({ server, visit }) => {
  const teacher = await server.api('POST', '/guests', { name: 'Teacher' });
  const { id, pupils } = await server.api('POST', '/classes', { name: '7B', names: ['Ana', 'Bo'] }, teacher.token);
  const finished = async () =>
    (await server.api('GET', `/classes/${id}/progress`, undefined, teacher.token)).pupils.map(
      (pupil) => pupil.lessons_finished,
    );
  const page = await visit('/learn/kalah', { ...PHONE, allowed: NETWORK_NOISE });
  const finish = async (at, move) => {
    await play(page.locator('.lesson').nth(at), move);
    await expect(page.locator('.lesson').nth(at).getByText('Finished')).toBeVisible();
  };
  const signIn = async ({ code, player }, mustPress) => {
    await goTo(page, `/card#code=${code}`);
    if (mustPress) await page.locator('main form button.primary').click();
    await expect(page).toHaveURL(/\/class$/);
    expect((await kept(page, 'session')).player.id).toBe(player.id);
    await goTo(page, '/learn/kalah');
  };

  // Somebody finished one yesterday, and Ana another just before she signs in.
  const yesterday = { player: '', game: 'kalah', lesson: 'end', at: Date.now() - 86_400_000 };
  await page.evaluate(
    (entry) => localStorage.setItem('melonpit/practice//kalah/end', entry),
    JSON.stringify(yesterday),
  );
  await finish(0, '3');
  expect(await kept(page, 'session')).toBeNull();
  await signIn(pupils[0], false);
  await expect.poll(finished).toEqual([1, 0]);
  await expect(page.getByText('Was that you?')).toBeVisible();
  await expectAccessible(page);

  // Her next one is still unsent when Bo takes the tablet.
  await page.route(/\/me\/lessons$/, (route) => route.abort());
  await finish(1, '2');
  await signIn(pupils[1], true);
  await page.unroute(/\/me\/lessons$/);
  await expect(page.getByText('Lessons finished: 0 of')).toBeVisible();
  await press(page, 'Yes, that was me');
  await expect.poll(finished).toEqual([1, 1]);
  await signIn(pupils[0], true);
  await expect.poll(finished).toEqual([2, 1]);

  const { token } = await kept(page, 'session');
  await server.api('POST', '/me/puzzles/kalah/1-1/attempts', { missed: true }, token);
  const desk = await visit(`/c/${id}/progress`, { session: teacher, ...PHONE });
  await expect(desk.locator('tbody tr').first().locator('td')).toHaveText(['0', '0', '0', '0', '0 min', '0/1', '2']);
  await desk.getByRole('link', { name: 'Ana', exact: true }).click();
  await expect(desk.locator('a.item')).toHaveText([/^KalahSow · Go again$/, /^Kalah, level 1.*Missed$/]);
});
