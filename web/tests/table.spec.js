import {
  NETWORK_NOISE,
  PHONE,
  expect,
  expectAccessible,
  headline,
  loaded,
  play,
  press,
  resign,
  test,
} from './support.js';

test('two presses make a game, and one joins it', async ({ visit }) => {
  const host = await visit('/', PHONE);
  await host.getByRole('radio', { name: 'Sungka' }).tap();
  await host.getByRole('button', { name: 'Get a link to play' }).tap();
  const link = await host.getByRole('textbox', { name: 'Link' }).inputValue();
  await expect(host.getByText('This link works on this machine only')).toBeVisible();
  await expectAccessible(host);

  const friend = await visit(link, PHONE);
  await expect(friend.locator('[data-join]')).toBeInViewport();
  await expectAccessible(friend);
  await expect(headline(host)).toHaveText('Waiting for an opponent');
  await friend.locator('[data-join]').tap();
  for (const page of [host, friend]) await expect(page.locator('[data-move]')).toHaveCount(7);

  await play(host, '3');
  await expect(host.locator('.status')).toContainText('You chose pit 3');
  await expect(friend.locator('.plate[data-turn]')).toHaveCount(1);
  await expect(friend.locator('[data-chosen], [data-last], .move')).toHaveCount(0);
  await host.reload();
  await loaded(host);
  await expect(host.locator('.status')).toContainText('You chose pit 3');
  await press(friend, 'Call off');
  await expect(host.locator('.status')).toHaveText('Called offThis game doesn’t count.');
});

test('offers are made, withdrawn, declined and accepted, and a rematch keeps the score', async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'kalah' });
  await play(ana, '3');
  await expect(ana.locator('.status')).toContainText('Last seed in your store: go again.');
  await play(ana, '1');
  await play(ben, '1');
  await press(ana, 'Take back');
  await expect(ben.locator('.question')).toContainText('Ana asks to take 2 moves back.');
  await press(ben, 'Decline');
  await press(ben, 'Take back');
  await expect(ana.locator('.question')).toContainText('Ben asks to take a move back.');
  await expectAccessible(ana);
  await press(ana, 'Accept');
  await expect(headline(ben)).toHaveText('Your turn');
  await expect(ana.locator('.move')).toHaveText(['3', '1']);
  await play(ben, '6');

  await expect(headline(ana)).toHaveText('Your turn');
  await press(ana, 'Offer a draw');
  await ben.reload();
  await loaded(ben);
  await expect(ben.locator('.question')).toContainText('Ana offers a draw.');
  await press(ana, 'Withdraw the draw offer');
  await expect(ben.locator('.question')).toHaveCount(0);
  await expect(ben.locator('.toast')).toHaveText('Ana withdrew the draw offer.');
  await press(ben, 'Offer a draw');
  await press(ana, 'Decline');
  await expect(ben.locator('.toast')).toHaveText('Ana declined the draw.');

  await press(ben, 'Resign');
  await press(ben, 'Cancel');
  await expect(headline(ana)).toHaveText('Your turn');
  await resign(ben);
  await expect(ana.locator('.status')).toHaveText('You win!Ben resigned.');

  await press(ben, 'Rematch');
  await press(ana, 'Accept');
  await expect(headline(ben)).toHaveText('Your turn');
  await expect(ana.getByText('Series: Ben 0 – 1 Ana')).toBeVisible();
  await press(ana, 'Call off');
  await expect(headline(ben)).toHaveText('Called off');
});

test('whoever chooses second in a race is still told that both sow at once', async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'sungka' });
  await play(ana, '1');
  await expect(headline(ben)).toHaveText('Your turn');
  await expect(ben.locator('.status')).toContainText('Both sow at once');
  await play(ben, '1');
  await expect(ben.locator('.move')).toHaveCount(2);
  await expect(ben.locator('.status')).not.toContainText('Both sow at once');
});

test('the tab shows whose turn it is, and so does the home page', async ({ server, startGame }) => {
  const { ana, ben } = await startGame({ game: 'kalah', public: true });
  const icon = (page) => page.locator('link[rel=icon]');
  await expect(ana).toHaveTitle(/^● Your turn/);
  await expect(icon(ana)).toHaveAttribute('href', /icon-turn\.svg$/);
  await expect(icon(ben)).toHaveAttribute('href', /icon\.svg$/);

  await play(ana, '1');
  await expect(ben).toHaveTitle(/^● Your turn/);
  await expect(ana).toHaveTitle(/^Ana – Ben/);

  await server.api('POST', '/rooms', { game: 'sungka' }, ben.session.token);
  await ben.goto(server.url);
  await expect(ben.locator('.mine .badge')).toHaveText(['Your turn', 'Invited']);
});

test('a public game is found and watched, and a flag falls', async ({ startGame, visit }) => {
  const { ana, ben } = await startGame({ game: 'kalah', public: true, clock: { initial_s: 3 } });
  const watcher = await visit('/');
  await watcher.getByRole('link', { name: /Ana.*Ben.*Watch/ }).click();
  await expect(ana.getByText('1 watching')).toBeVisible();
  await expect(watcher.getByRole('timer')).toHaveText(['0:03.0', '0:03.0']);
  await play(ana, '1');
  await play(ben, '1');
  await expect(watcher.locator('.status')).toHaveText('Ben winsAna ran out of time.');
  await expect(watcher.getByRole('timer')).toHaveText(['0:00.0', '0:03.0']);
});

test.describe(() => {
  test.use({ flags: '--claim-after 1s' });

  test('a game whose other player has left can be claimed', async ({ startGame }) => {
    const { ana, ben } = await startGame({ game: 'kalah', clock: { initial_s: 600 } });
    await play(ana, '1');
    await play(ben, '1');
    await play(ana, '2');
    await ben.close();
    await expect(ana.getByRole('img', { name: 'Not connected' })).toBeVisible();
    await press(ana, 'Claim the win');
    await expect(ana.locator('.status')).toHaveText('You win!Ben left the game.');
  });

  test('a claim before the opponent has moved says that it calls the game off', async ({ startGame }) => {
    const { ana, ben } = await startGame({ game: 'kalah', clock: { initial_s: 600 } });
    await play(ana, '1');
    await ben.close();
    await press(ana, 'Call the game off');
    await expect(headline(ana)).toHaveText('Called off');
  });
});

test('an invitation is cancelled, and a wrong link says so', async ({ visit }) => {
  const page = await visit('/');
  await press(page, 'Get a link to play');
  await press(page, 'Cancel the invitation');
  await expect(headline(page)).toHaveText('Called off');
  page.allowed = NETWORK_NOISE;
  expect((await page.goto(page.url().slice(0, -3))).status()).toBe(404);
  await expect(page.getByRole('heading')).toHaveText('Nothing here');
});

test('a rated game says so before it is joined', async ({ server, visit }) => {
  const { token } = await server.api('POST', '/accounts', { name: 'Ana', password: 'a long password' });
  const { id } = await server.api('POST', '/rooms', { game: 'kalah', rated: true }, token);
  const page = await visit(`/r/${id}`, PHONE);
  await expect(page.locator('.cover').getByText('This game is rated')).toBeInViewport();
});

test('the score of a round of Sungka is stated', async ({ startGame }) => {
  const position = {
    pits: [
      [0, 0, 0, 0, 1],
      [0, 0, 0, 0, 0],
    ],
    stores: [10, 9],
  };
  const rules = { pits: 5, seeds: 2, rounds: 2 };
  const { ana, ben } = await startGame({ game: 'sungka', rules, start: { position, seat: 0 } }, PHONE);
  await play(ana, '5');
  await expect(ana.locator('.status')).toContainText('You won round 1, 11 to 9.');
  await expect(ben.locator('.status')).toContainText('Ana won round 1, 11 to 9.');
});

test('time is given to the opponent, who is told', async ({ startGame }) => {
  const { ana, ben } = await startGame({ game: 'kalah', clock: { initial_s: 60 } });
  await press(ana, 'Give 30 s');
  await expect(ben.locator('.toast')).toHaveText('Ana gave you 30 s more.');
  await press(ana, 'Give 30 s');
  await expect(ben.getByRole('timer')).toHaveText(['1:00', '2:00']);
});

test('a move can wait to be confirmed, and be changed or cancelled', async ({ server, startGame }) => {
  const confirmMoves = async (page) => {
    await press(page, 'Settings');
    await page.getByLabel('Confirm each online move').check();
    await press(page, 'Close');
  };
  const melon = await startGame({ game: 'watermelon', rules: { setup: 'fixed' } });
  await confirmMoves(melon.ana);
  await melon.ana.locator('[data-move=o]').focus();
  await melon.ana.keyboard.type('os');
  await expect(melon.ana.locator('.question p')).toHaveText('Play o-s?');
  await expectAccessible(melon.ana);
  await melon.ana.keyboard.press('Escape');
  await expect(melon.ana.locator('.question, .ghost')).toHaveCount(0);
  await melon.ana.keyboard.type('os');
  await expect(melon.ana.getByRole('button', { name: 'Confirm' })).toBeFocused();
  expect((await server.api('GET', `/rooms/${melon.id}`)).ply).toBe(0);
  await melon.ana.keyboard.press('Enter');
  await expect(melon.ben.locator('.move')).toHaveText(['o-s']);

  // In a race, the other seat's choice leaves mine waiting.
  const { ana, ben } = await startGame({ game: 'sungka' }, PHONE);
  await confirmMoves(ana);
  await play(ana, '1');
  await press(ana, 'Cancel');
  await play(ana, '2');
  await play(ana, '3');
  await play(ben, '5');
  await expect(ana.locator('.plate[data-turn]')).toHaveCount(1);
  await press(ana, 'Confirm');
  await expect(ben.locator('.move')).toHaveText(['5', '3']);
});
