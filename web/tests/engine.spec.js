import { GAMES, NETWORK_NOISE, PHONE, expect, expectAccessible, goTo, headline, play, press, test } from './support.js';

const SMALL_KALAH = `/analysis#game=kalah&rules=${JSON.stringify({ pits: 3, seeds: 2 })}`;

test('a bot is played from the home page, and the review shows the move that lost', async ({ server, visit }) => {
  const page = await visit('/');
  await page.getByRole('radio', { name: 'Computer' }).click();
  await page.getByLabel('Level').selectOption('8');
  await page.getByText('Rules and more').click();
  await page.getByLabel('Pits in a row').selectOption('4');
  await page.getByLabel('In each pit').selectOption('3');
  await page.getByLabel('Who starts').selectOption('0');
  await press(page, 'Play the computer');
  await expect(page.locator('.plate .name').last()).toContainText('8');
  const choice = page.locator('[data-move]').first();
  const over = page.getByRole('link', { name: 'Review' });
  for (await choice.waitFor(); !(await over.isVisible()); await choice.or(over).waitFor()) await choice.click();
  await expect(headline(page)).toHaveText(/8.* wins/);

  await over.click();
  const id = /m\/([\w-]+)/.exec(page.url())[1];
  const { moves, losing_move: lost } = await server.api('GET', `/matches/${id}/review`);
  const { move, better } = moves[lost];
  const best = better.move;
  // A review that runs short of time words its advice as an estimate.
  const advice = `${better.proved ? 'Better was' : 'The engine prefers'} ${best}.`;
  await expect(page.locator('.status')).toContainText(`lost it at move ${lost + 1}, with ${move}. ${advice}`);
  await expect(page.getByRole('img', { name: /^The chances/ })).toBeVisible();
  await page.keyboard.press('End');
  await press(page, 'Show it on the board');
  await expect(page.getByRole('slider')).toHaveValue(String(lost));
  const [mark, pit] = await Promise.all(
    [page.locator('.mark[data-tone=best]'), page.locator('.controls button').nth(best - 1)].map((each) =>
      each.boundingBox(),
    ),
  );
  expect(mark.x + mark.width / 2).toBeCloseTo(pit.x + pit.width / 2, 0);
  await expectAccessible(page);
  await press(page, 'Analyse');
  await expect(page.locator('.candidate b').first()).toHaveText(best);
});

test('the analysis board values every move, and says which values are exact', async ({ server, visit }) => {
  const page = await visit(SMALL_KALAH);
  const { moves, value } = await server.api('POST', '/analysis', { game: 'kalah', rules: { pits: 3, seeds: 2 } });
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(`Red wins by ${value.margin}`);
  await expect(page.locator('.candidate b')).toHaveText(moves.map(({ move }) => move));
  await expect(page.locator('.candidate .badge')).toHaveText(['Exact', 'Exact', 'Exact']);
  await expect(page.locator('.mark').first()).toHaveText(`+${value.margin}`);
  await play(page, '1');
  await expect(page.locator('.move')).toHaveText(['1']);
  await press(page, 'One move back');
  await expect(headline(page)).toHaveText('Red to move');
  await play(page, '3');
  await expect(page).toHaveURL(/moves=0\.3&ply=1$/);
  await page.reload();
  await expect(page.locator('.move')).toHaveText(['3']);

  await page.getByRole('link', { name: 'Sungka' }).click();
  await expect(page.locator('.candidate .badge')).toHaveText(Array(14).fill('Exact'));
  await expect(page.getByRole('heading', { level: 2 })).toHaveText('Red’s chances are 57%');
  await expect(page.locator('.mark').first()).toHaveText('57%');

  await goTo(page, `/analysis#game=sungka&rules=${JSON.stringify({ rounds: 2 })}`);
  await expect(page.locator('.candidate .badge')).toHaveText(Array(14).fill('Estimate'));
  await expect(page.locator('.mark').first()).toContainText('≈');
});

test('a position is edited, checked, and played on from', async ({ server, visit }) => {
  const page = await visit('/analysis#game=watermelon', { allowed: NETWORK_NOISE });
  await press(page, 'Edit the position');
  await press(page, 'Clear');
  const put = async (points) => {
    for (const point of points) await page.getByRole('button', { name: `Point ${point}:` }).click();
  };
  await put('qrto');
  await press(page, 'Analyse this');
  await expect(page.getByRole('alert')).toContainText('needs 3 to 6 pieces');
  await expectAccessible(page);
  await page.getByRole('group', { name: 'A press on the board' }).getByRole('radio', { name: 'Green' }).click();
  await put('uck');
  await press(page, 'Analyse this');
  await expect(page.getByRole('heading', { level: 2 })).toHaveText('Red can force a win');
  await expect(page.locator('.candidate b').first()).toHaveText('o-s');
  await press(page, 'Play on from here');
  await press(page, 'Play');
  await expect(headline(page)).toHaveText('Your turn');
  await play(page, 'o-s');
  await expect(headline(page)).toHaveText('You win!');

  await goTo(page, SMALL_KALAH);
  await press(page, 'Edit the position');
  await page.getByRole('button', { name: 'Green, store' }).click();
  await page.getByRole('radio', { name: 'Empty' }).click();
  await page.getByRole('button', { name: 'Red, pit 2' }).click();
  await press(page, 'Analyse this');
  await press(page, 'Play on from here');
  await page.getByLabel('Against').selectOption('');
  await press(page, 'Play');
  await expect(headline(page)).toHaveText('Waiting for an opponent');
  const { position } = await server.api('GET', `/rooms/${page.url().split('/').at(-1)}`);
  expect(position).toEqual({
    pits: [
      [2, 0, 2],
      [2, 2, 2],
    ],
    stores: [0, 1],
  });
});

for (const game of GAMES) {
  test(`the daily ${game} puzzle refuses a wrong move, and is solved`, async ({ server, visit }) => {
    const offered = (await server.api('GET', '/games')).games.filter((offer) => offer.puzzles);
    test.skip(!offered.some((offer) => offer.game === game), 'this game has no puzzles');
    const { id, solution, positions } = await server.api('GET', `/puzzles/${game}/daily`);
    const page = await visit(`/puzzles/${game}/${id}`);
    await expect(page.locator('nav.tabs a')).toHaveCount(offered.length);
    const [{ seat, move }] = solution;
    const wrong = positions[0].legal[seat].find((other) => other !== move);
    await play(page, wrong);
    await expect(headline(page)).toHaveText(`${wrong} doesn’t win`);
    await press(page, 'Show the move');
    await expect(page.locator('.status')).toContainText(`The winning move is ${move}.`);
    for (const made of solution) if (made.seat === seat) await play(page, made.move);
    await expect(headline(page)).toHaveText('Solved!');
    await expect(page.getByText('You solved this, but not at the first try.')).toBeVisible();
    await page.getByRole('radio', { name: '1' }).click();
    await page.getByRole('button', { name: 'Another puzzle' }).first().click();
    await expect(page.getByText('Level 1 of 5')).toBeVisible();
    await expect(headline(page)).toContainText('to move and win');
  });
}

for (const reader of [
  // The narrowest screen that shows every link of the masthead, in the longest words.
  { locale: 'fil', colorScheme: 'dark', viewport: { width: 1161, height: 800 } },
  { locale: 'zh-CN', ...PHONE },
]) {
  test(`analysis and puzzles are accessible in ${reader.locale}`, async ({ visit }) => {
    const page = await visit(SMALL_KALAH, reader);
    await page.locator('.candidate').first().waitFor();
    await expectAccessible(page);
    await goTo(page, '/puzzles');
    await page.locator('[data-move]').first().waitFor();
    await expectAccessible(page);
  });
}

test.describe(() => {
  test.use({ flags: '--no-analysis' });

  test('with analysis turned off, the board says so and still moves', async ({ visit }) => {
    const page = await visit(SMALL_KALAH);
    await expect(page.getByText('The host has turned analysis off.')).toBeVisible();
    await play(page, '1');
    await expect(page.locator('.move')).toHaveText(['1']);
  });
});
