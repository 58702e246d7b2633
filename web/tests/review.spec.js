import { PHONE, expect, expectAccessible, headline, press, test } from './support.js';

/** Stores a record as a match, and gives its id. */
async function imported(server, tags, moves) {
  const { token } = await server.api('POST', '/guests', { name: 'Ana' });
  const lines = Object.entries({ First: 'Ana', Second: 'Ben', ...tags }).map(([tag, value]) => `[${tag} "${value}"]`);
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: [...lines, moves].join('\n') };
  return (await (await fetch(`${server.url}/api/v1/matches/import`, request)).json()).id;
}

test('a lost game is explained, and its mistakes are practised', async ({ server, visit }) => {
  const id = await imported(server, { Game: 'Kalah', Rules: 'pits=3, seeds=3, swap=on' }, '2 1 1 3 2 1 1');
  const page = await visit(`/m/${id}?review=1`, PHONE);
  const detail = page.locator('.status span');
  await expect(detail).toHaveText('Ben lost it at move 2, with 1. Better was the swap. It wins by 2.');
  await expect(page.locator('.swap .mark')).toHaveText('Better');
  await expectAccessible(page);

  // This move lost nothing but seeds.
  await page.getByRole('button', { name: '4. 3 a blunder' }).tap();
  await expect(headline(page)).toHaveText('Move 4: a blunder');
  await expect(headline(page)).toBeInViewport();
  await expect(detail).toHaveText('Ben played 3. Better was 1. It loses too, but by 2, not 12.');
  await expect(page.locator('.mark')).toHaveText(['??', 'Better']);

  await press(page, 'Learn from the mistakes');
  await expect(headline(page)).toHaveText('Find a better move (1 of 2)');
  await expect(page.getByText('Better was').locator('visible=true').and(page.locator('main *'))).toHaveCount(0);
  await page.keyboard.press('2');
  await expect(headline(page)).toHaveText('Try again');
  await page.keyboard.press('s');
  await expect(headline(page)).toHaveText('Yes, that is better');
  await expect(page.getByRole('button', { name: 'Next mistake' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(detail).toHaveText('At move 4, Ben played 3.');
  await page.locator('[data-move="2"]').tap();
  await expect(detail).toHaveText('Playing 2 does as well as 1. You found 1 of 2 at the first try.');
  await press(page, 'Done');
  await expect(page.getByRole('heading', { name: 'The engine’s review' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Learn from the mistakes' })).toBeFocused();
});

test.describe(() => {
  test.use({ flags: '--table-pieces 3' });

  test('a review that waits for tables shows estimates, and then the truth by itself', async ({ server, visit }) => {
    const start = { Game: 'Watermelon Chess', Start: '11.0.......00.......1 0/0' };
    const id = await imported(server, { ...start, Result: '0-1', Reason: 'resignation' }, 'd-e');
    const review = () => server.api('GET', `/matches/${id}/review`);
    // On a loaded machine, the table may take longer than one request waits.
    await expect.poll(review, { timeout: 90_000 }).toMatchObject({ improving: false });
    const exact = await review();
    // So small a table is built too soon for a page to see it coming.
    const guessed = structuredClone({ ...exact, improving: true, tables_coming: { percent: 40 } });
    const [made] = guessed.moves;
    for (const claim of [made, made.better, guessed.defeat, guessed.defeat.advice]) claim.proved = false;
    const page = await visit(`/m/${id}`);
    await page.route('**/review?*', (route) => route.fulfill({ json: guessed }));
    await press(page, 'Review with the engine');
    await expect(page.getByRole('progressbar')).toHaveAttribute('value', '40');
    await expect(headline(page)).toHaveText('It did not seem lost yet');
    await page.locator('.move[data-tone]').click();
    await expect(headline(page)).toHaveText('Move 1: probably a blunder');
    await expect(page.locator('.mark')).toHaveText(['≈??', '≈ Better']);

    await page.unroute('**/review?*');
    await expect(headline(page)).toHaveText('Move 1: a blunder');
    await expect(page.locator('.status span')).toHaveText('Ana played d-e. Better was d-c. It wins.');
    await expect(page.getByRole('progressbar')).toHaveCount(0);
    await page.getByRole('link', { name: 'Try it on the board' }).click();
    await expect(page).toHaveURL(/analysis#.*moves=0\.d-e&ply=1$/);
  });
});
