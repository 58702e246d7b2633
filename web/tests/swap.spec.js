import { MOVING, PHONE, expect, expectAccessible, goTo, headline, play, press, test } from './support.js';

const swap = (page) => page.locator('button.swap');
const scores = (page) => page.locator('.plate .score');

test('a swap is chosen in the rules, offered once, played by a key, told and analysed', async ({ server, visit }) => {
  const ana = await visit('/?game=kalah', { name: 'Ana', ...MOVING });
  await ana.getByText('Rules and more').click();
  await expect(ana.locator('summary small')).not.toContainText('swap');
  await ana.getByLabel('Swap rule').selectOption('on');
  await expect(ana.getByText('may take the starter’s side instead of sowing')).toBeVisible();
  await ana.locator('details select').last().selectOption('0');
  await press(ana, 'Get a link to play');
  await expect(ana).toHaveURL(/\/r\//);
  const ben = await visit(ana.url(), { name: 'Ben', locale: 'zh-CN', ...PHONE });
  await expect(ben.locator('.side')).toContainText('后手可交换');
  await ben.locator('[data-join]').click();

  await play(ana, '3');
  await expect(ben.locator('.move')).toHaveText(['3']);
  await expect(swap(ben)).toHaveCount(0);
  await play(ana, '6');
  await expect(headline(ben)).toHaveText('轮到你：播撒或交换');
  await expect(ben.locator('[data-move]')).toHaveCount(6);
  await expect(headline(ana)).toHaveText('Ben to move');
  await expect(swap(ana)).toHaveCount(0);
  await expectAccessible(ben);

  await ben.locator('[data-move="1"]').press('s');
  await expect(ana.locator('.status')).toContainText('Ben swapped sides. The rows and stores changed hands.');
  await expect(headline(ana)).toHaveText('Your turn');
  await expect(scores(ana)).toHaveText(['Score:0', 'Score:2']);
  await expect(ana.getByRole('button', { name: 'Ana, pit 1: 5 seeds' })).toHaveAttribute('data-move', '1');
  await expect(ben.locator('.move')).toHaveText(['3', '6', '交换']);
  await expect(swap(ben)).toHaveCount(0);
  await expect(ben.locator('.controls')).toBeFocused();
  const { rules } = await server.api('GET', `/matches/${ana.url().split('/').pop()}`);
  expect(rules.swap).toBe('on');

  await ana.emulateMedia({ reducedMotion: 'reduce' });
  // A board this small is solved at once. Red has banked seven seeds, which are more than half.
  const start = { position: { pits: [[1, 1, 0], [1, 1, 1]], stores: [7, 0] }, seat: 0 }; // prettier-ignore
  const line = { game: 'kalah', rules: '{"pits":3,"swap":"on"}', start: JSON.stringify(start), moves: '0.1' };
  await goTo(ana, `/analysis#${new URLSearchParams(line)}`);
  await expect(swap(ana).locator('.mark')).toHaveAttribute('data-tone', 'best');
  await play(ana, 'swap');
  await expect(scores(ana)).toHaveText(['Score:0', 'Score:7']);
  await expect(ana).toHaveURL(/moves=0\.1_1\.swap/);

  await goTo(ana, '/?game=kalah');
  await ana.getByLabel('Same device').check();
  await press(ana, 'Play on this device');
  await play(ana, '6');
  await expect(headline(ana)).toHaveText('Green may sow or swap');
  await play(ana, 'swap');
  await expect(scores(ana)).toHaveText(['Score:0', 'Score:1']);
  await press(ana, 'Undo');
  await expect(swap(ana)).toBeVisible();
});

test('a rated tournament keeps the swap rule, and no other', async ({ server, visit }) => {
  const page = await visit('/tournaments/new', { name: 'Teacher' });
  await page.getByLabel('Name of the tournament').fill('Friday');
  await page.locator('summary').click();
  await page.getByLabel('Pits').selectOption('5');
  await page.getByLabel('Swap rule').selectOption('on');
  await page.getByLabel('Rated').check();
  await expect(page.getByLabel('Pits')).toHaveCount(0);
  await expect(page.getByLabel('Swap rule')).toHaveValue('on');
  await press(page, 'Create the tournament');
  await expect(page.locator('.tournament')).toContainText('Second player may swap');
  const made = await server.api('GET', `/tournaments/${page.url().split('/').pop()}`);
  expect(made).toMatchObject({ rated: true, rules: { pits: 6, swap: 'on' } });
});
