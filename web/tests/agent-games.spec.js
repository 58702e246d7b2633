import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { HOSTILE_NAME, PHONE, expect, expectAccessible, goTo, press, test } from './support.js';

test.use({ flags: '--kgp-listen 127.0.0.1:0 --kgp-pits 10 --kgp-seeds 4 --kgp-move-time 60s' });

const COMMENT = HOSTILE_NAME.replace('"', '');

/** Makes one move with a comment, lets the server make two, and is then to move. */
async function playAsAgent(server) {
  const socket = connect((await server.api('GET', '/agents')).freeplay.tcp_port, '127.0.0.1');
  socket.write('set info:name Ada\r\nset auth:token "a long enough secret"\r\nmode freeplay\r\n');
  const answers = [`@ID set info:comment "${COMMENT}"\r\n@ID move 10\r\n`, '', ''];
  await new Promise((done) =>
    createInterface(socket).on('line', (line) => {
      const [id, name] = line.split(' ');
      if (name === 'ping') socket.write(`@${id} pong\r\n`);
      if (name !== 'state') return;
      if (answers.length) socket.write(`${answers.shift()}@ID yield\r\n`.replaceAll('@ID', `@${id}`));
      else done();
    }),
  );
  return socket;
}

test('free play is listed only if asked for, and its replay leads to the late moves', async ({ server, visit }) => {
  const socket = await playAsAgent(server);
  const page = await visit('/', PHONE);
  expect((await server.api('GET', '/rooms')).rooms).toHaveLength(1);
  await expect(page.getByRole('heading', { name: 'Public games' })).toBeVisible();
  await expect(page.getByText('Ada')).toHaveCount(0);
  socket.end('goodbye\r\n');
  await expect.poll(async () => (await server.api('GET', '/matches')).matches.length).toBe(1);

  await goTo(page, '/history');
  await expect(page.getByText('No finished games to show.')).toBeVisible();
  await page.getByText('Filters').click();
  await page.getByLabel('Include agents’ free play').check();
  const rows = page.locator('.matches a');
  await expect(rows).toHaveText([/Ada.*Free play/]);
  await page.getByLabel('Rated').selectOption('Yes');
  await expect(rows).toHaveCount(0);
  await expectAccessible(page);

  await goTo(page, '/agents');
  await page.locator('a[href*="history?player"]').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^Games of Ada/);
  await expect(rows).toBeInViewport();
  await rows.click();
  await expect(page.locator('.move-times .note', { hasText: COMMENT })).toHaveCount(1);
  const [{ id }] = (await server.api('GET', '/matches')).matches;
  const late = (await server.api('GET', `/matches/${id}`)).notes.filter((note) => note.by_server === 'late');
  for (const { ply } of [...late, late[0]]) {
    await press(page, 'Next late move (2 in all)');
    await expect(page.locator('.move-note')).toContainText(new RegExp(`Move ${ply} · .*Late: played at random`));
  }
  await page.getByLabel('Only the late moves').check();
  await expect(page.locator('.move-times tbody tr:visible')).toHaveCount(2);
  await expectAccessible(page);
});
