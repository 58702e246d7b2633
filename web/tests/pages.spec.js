import { readFile } from 'node:fs/promises';
import { command, guests, startRoom } from './calls.js';
import {
  DESKTOP,
  HOSTILE_NAME,
  NETWORK_NOISE,
  PHONE,
  expect,
  expectAccessible,
  goTo,
  headline,
  play,
  press,
  test,
} from './support.js';

/** A short public game, which Ana wins. */
async function finishedGame(server) {
  const [ana, ben] = await guests(server, 'Ana', 'Ben');
  const id = await startRoom(server, ana, ben, { public: true, rules: { pits: 3, seeds: 1 } });
  await command(server, id, ana, { type: 'move', turn: 0, move: '3' });
  await command(server, id, ana, { type: 'move', turn: 1, move: '2' });
  await command(server, id, ben, { type: 'move', turn: 2, move: '3' });
  await command(server, id, ben, { type: 'resign' });
  return { id, winner: ana };
}

test('history is filtered and totalled, and a match is replayed, linked, exported and imported', async ({
  server,
  visit,
}) => {
  const { id, winner } = await finishedGame(server);
  const ana = await visit(`/r/${id}`, { session: winner });
  await expect(headline(ana)).toHaveText('You win!');
  await ana.getByRole('link', { name: 'History' }).click();
  await expect(ana.locator('.total dd')).toHaveText([...'100000000']);
  const row = ana.getByRole('link', { name: /Ana.*Ben.*Kalah · 3 moves.*Won/ });
  const today = new Date().toLocaleDateString('sv');
  for (const [label, without, within] of [
    ['Game', 'Sungka', 'Kalah'],
    ['Result', 'Lost', 'Won'],
  ]) {
    await ana.getByLabel(label).selectOption({ label: without });
    await expect(ana.getByText('No finished games to show.')).toBeVisible();
    await ana.getByLabel(label).selectOption({ label: within });
    await expect(row).toBeVisible();
  }
  await ana.getByLabel('To', { exact: true }).fill('2020-01-01');
  await expect(row).toHaveCount(0);
  await ana.getByLabel('To', { exact: true }).fill(today);
  await expect(row).toBeVisible();
  const download = async (name) => (await Promise.all([ana.waitForEvent('download'), press(ana, name)]))[0].path();
  expect(JSON.parse(await readFile(await download('Export'), 'utf8')).id).toBe(id);

  await row.click();
  await expect(headline(ana)).toHaveText('Ana wins');
  await ana.keyboard.press('Home');
  await ana.keyboard.press('ArrowRight');
  await expect(ana.locator('.status')).toContainText('Ana sowed pit 3.');
  await ana.getByRole('slider').fill('2');
  await expect(ana).toHaveURL(/\?ply=2$/);
  await press(ana, 'Link to this position');
  const linked = await visit(await ana.getByRole('textbox', { name: 'Link' }).inputValue());
  await expect(linked.locator('.status')).toContainText('Ana sowed pit 2. Ana captured 2.');
  await linked
    .locator('.chart')
    .first()
    .click({ position: { x: 6, y: 40 } });
  await expect(linked.getByRole('slider')).toHaveValue('0');

  await press(ana, 'Close');
  const record = await download('Save the record');
  await linked.setViewportSize(PHONE.viewport);
  await goTo(linked, '/history?game=kalah');
  await expect(linked.getByLabel('Result')).toBeVisible();
  await goTo(linked, '/history');
  await expect(linked.getByLabel('Result')).toBeHidden();
  await press(linked, 'Import games');
  linked.allowed = NETWORK_NOISE;
  await linked.getByLabel('Or paste one').fill('not a record');
  await press(linked, 'Import');
  await expect(linked.getByRole('alert')).toContainText(/line 1|game/i);
  await linked.getByLabel('Choose a saved record').setInputFiles(record);
  await press(linked, 'Import');
  await expect(linked.locator('.move')).toHaveText(['3', '2', '3']);
  await expect(linked.locator('.plate .name')).toHaveText(['Ana', 'Ben']);
  await expect(linked.getByText('The file was not Unicode')).toHaveCount(0);

  await goTo(linked, '/history');
  await press(linked, 'Import games');
  const buffer = Buffer.from('[Game kalah]\n[First "Niño"]\n[Second "Bea"]\n3', 'latin1');
  await linked.getByLabel('Choose a saved record').setInputFiles({ name: 'old.txt', mimeType: 'text/plain', buffer });
  await press(linked, 'Import');
  await expect(linked.locator('.plate .name')).toHaveText(['Niño', 'Bea']);
  await expect(linked.getByText('The file was not Unicode, so it was read as windows-1252.')).toBeVisible();
});

test('every lesson can be done, and a miss can be tried again', async ({ visit }) => {
  const answers = { kalah: '3 2 2 4 swap', sungka: '5 1 3 2 1 5', watermelon: 'u o-s q-m d-c o-s' };
  const page = await visit('/learn');
  const second = page.locator('.lesson').nth(1);
  await play(second, '1');
  await expect(second).toContainText('Not that one.');
  await expect(second.locator('[data-move]')).toHaveCount(4);
  for (const [game, moves] of Object.entries(answers)) {
    await goTo(page, `/learn/${game}`);
    await expect(page.locator('.lesson')).toHaveCount(moves.split(' ').length);
    for (const [at, move] of moves.split(' ').entries()) {
      await play(page.locator('.lesson').nth(at), move);
      await expect(page.locator('.lesson').nth(at)).toContainText('That’s it.');
    }
    await expect(page.locator('[data-burnt]')).toHaveCount(game === 'sungka' ? 2 : 0);
  }
});

test('a game that the client lacks is named in an error, and not drawn as another', async ({ server, visit }) => {
  const page = await visit('/analysis#game=no_such_game');
  await expect(page.locator('main')).toContainText('This page doesn’t know the game “no_such_game”.');

  // As after an upgrade of the server, under a page that was already open.
  const { token } = await server.api('POST', '/guests', {});
  const { id } = await server.api('POST', '/rooms', { game: 'kalah' }, token);
  const match = await server.api('GET', `/matches/${id}`);
  await page.route(`**/matches/${id}`, (route) => route.fulfill({ json: { ...match, game: 'congkak' } }));
  await page.evaluate((path) => {
    history.pushState(null, '', path);
    dispatchEvent(new Event('popstate'));
  }, `/r/${id}`);
  await expect(page.locator('main')).toContainText('This page doesn’t know the game “congkak”.');
  await expect(page.locator('.board')).toHaveCount(0);
});

const READERS = [
  { locale: 'en-GB', heading: 'Pull up a seat', colorScheme: 'light', ...DESKTOP },
  { locale: 'tl-PH', heading: 'Tara, laro tayo', colorScheme: 'dark', ...PHONE },
  { locale: 'zh-CN', heading: '来，下一盘', colorScheme: 'light', ...PHONE },
];

for (const { heading, ...reader } of READERS) {
  test(`every page is accessible, and a name stays text, in ${reader.locale} and ${reader.colorScheme}`, async ({
    server,
    visit,
  }) => {
    const { id, winner } = await finishedGame(server);
    const { token } = winner;
    const session = { token, player: await server.api('PATCH', '/me', { name: HOSTILE_NAME }, token) };
    const waiting = await server.api('POST', '/rooms', { game: 'watermelon', clock: { days_per_move: 3 } }, token);
    const page = await visit('/', { session, ...reader });
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(heading);
    await expect(page.locator('html')).toHaveAttribute('data-theme', reader.colorScheme);
    await page.locator('summary').first().click();
    await expectAccessible(page);
    for (const path of ['/', `/r/${id}`, `/r/${waiting.id}`, `/m/${id}`, '/history', '/signin']) {
      await goTo(page, path);
      await expect(page.locator('main')).toContainText(HOSTILE_NAME);
      await expect(page.locator('img[src=x]')).toHaveCount(0);
      if (path !== '/') await expectAccessible(page);
    }
    for (const path of [
      '/local',
      `/learn/${{ en: 'kalah', tl: 'sungka', zh: 'watermelon' }[reader.locale.slice(0, 2)]}`,
    ]) {
      await goTo(page, path);
      await expectAccessible(page);
    }
    await page.locator('.masthead > button').last().click();
    await page.getByRole('dialog').waitFor();
    await expectAccessible(page);
  });
}

test('the language is chosen, and errors follow it', async ({ server, visit }) => {
  const page = await visit('/', { allowed: NETWORK_NOISE });
  await press(page, 'Settings');
  await expect(page.getByText('model-written')).toBeVisible();
  await page.getByRole('radio', { name: '简体中文' }).click();
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-Hans');
  await page.locator('.start').waitFor();
  await server.stop();
  await page.locator('.start').click();
  await expect(page.getByRole('alert')).toHaveText('无法连接服务器，请检查网络。');
});
