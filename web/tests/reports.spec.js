import { startRoom } from './calls.js';
import { HOSTILE_NAME, PHONE, expect, expectAccessible, press, test } from './support.js';

test.use({ flags: '--base-path /games' });

const choose = (page, name) => page.getByRole('radio', { name }).check();

async function send(page) {
  await press(page, 'Send report');
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('a line and a name are reported on a phone, and a moderator deals with them', async ({ server, visit }) => {
  const ana = await server.api('POST', '/accounts', { name: 'Ana', password: 'a long password' });
  const troll = await server.api('POST', '/guests', { name: HOSTILE_NAME });
  const room = await startRoom(server, ana, troll);
  await server.api('POST', `/rooms/${room}/chat`, { text: '<b>Give up</b>' }, troll.token);
  const page = await visit(`/r/${room}`, { session: ana, ...PHONE });
  const chat = page.getByRole('log', { name: 'Chat' });

  await press(page, 'Report');
  await expect(page.getByRole('dialog')).toContainText('This site has no moderators');
  await press(page, 'Close');
  const { session } = await server.appointed('Mo', 'moderator');

  await chat.getByRole('button').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Report' }).click();
  await choose(page, 'Bullying');
  await page.getByLabel('Note').fill('All game long');
  await expectAccessible(page);
  await send(page);
  await press(page, 'Report');
  await choose(page, /^The name/);
  await send(page);

  const queue = await visit('/admin/reports', { session, ...PHONE });
  const [line, name] = [0, 1].map((at) => queue.getByRole('article').nth(at));
  await expect(queue.getByRole('link', { name: 'Open (2)' })).toBeVisible();
  await expect(line.locator('.reported')).toContainText('<b>Give up</b>');
  await expect(line).toContainText('Bullying Ana: All game long');
  await expect(name.getByRole('link', { name: HOSTILE_NAME })).toHaveAttribute(
    'href',
    `/games/admin/players/${troll.player.id}`,
  );
  await expectAccessible(queue);
  const warning = line.getByText('The message will be deleted for everyone.');
  await expect(warning).toBeVisible();
  await press(line, 'Take down');
  await press(queue.getByRole('dialog'), 'Take down');
  await expect(chat).toBeHidden();
  await expect(warning).toBeHidden();
  await press(name, 'Take down');
  await press(queue.getByRole('dialog'), 'Take down');
  await expect(page.locator('.plate .name', { hasText: /Player \d+/ })).toBeVisible();
  await expect(page.locator('main')).not.toContainText(HOSTILE_NAME);
  await expect(queue.getByRole('link', { name: 'Open (0)' })).toBeVisible();
  await queue.getByRole('link', { name: 'Closed' }).click();
  await expect(queue.getByRole('article').filter({ hasText: 'Taken downMo' })).toHaveCount(2);
});

test('a tournament is reported, and the Games tab takes things down', async ({ server, visit }) => {
  const { session } = await server.appointed('Mo', 'moderator');
  const { token } = await server.api('POST', '/guests', { name: 'Troll' });
  const cup = { name: HOSTILE_NAME, format: 'swiss', game: 'kalah', public: true };
  const { id } = await server.api('POST', '/tournaments', cup, token);
  await server.api('POST', '/rooms', { game: 'kalah', public: true }, token);
  const unlisted = await server.api('POST', '/rooms', { game: 'sungka' }, token);

  const visitor = await visit(`/t/${id}`, PHONE);
  await press(visitor, 'Report');
  await send(visitor);
  expect((await server.api('GET', '/admin/reports', undefined, session.token)).open).toBe(1);

  const page = await visit('/admin/posts', { session, ...PHONE });
  await expectAccessible(page);
  for (const text of [HOSTILE_NAME, 'Waiting for an opponent']) {
    const row = page.getByRole('listitem').filter({ hasText: text });
    await press(row, 'Take down');
    await press(page.getByRole('dialog'), 'Take down');
    await expect(row).toContainText('Taken down');
  }
  await expect(visitor.getByRole('heading', { name: 'Nothing here' })).toBeVisible();

  await page.getByLabel('Link to').fill(`${server.url}/r/${unlisted.id}#chat`);
  await page.keyboard.press('Enter');
  await press(page.getByRole('dialog'), 'Take down');
  await expect(page.getByText('None just now.')).toHaveCount(2);
  expect((await server.api('GET', `/matches/${unlisted.id}`)).result.reason).toBe('aborted');
});
