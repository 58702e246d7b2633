import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { HOSTILE_NAME, NETWORK_NOISE, PHONE, expect, expectAccessible, press, test } from './support.js';

test.use({ flags: '--base-path /games --kgp-listen 127.0.0.1:0 --kgp-pits 3 --kgp-seeds 2' });

/** An agent that plays its first pit that has seeds. */
function startAgent(port, name, token) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  socket.write(`set info:name ${JSON.stringify(name)}\r\nset auth:token "${token}"\r\nmode freeplay\r\n`);
  const lines = createInterface(socket).on('error', () => {});
  lines.on('line', (line) => {
    const [, id, command, board] = /^(\d+) (state|ping) ?<?([\d,]*)/.exec(line) ?? [];
    if (command === 'ping') socket.write(`@${id} pong\r\n`);
    if (command !== 'state') return;
    const pit = board.split(',').slice(3).findIndex(Number) + 1;
    socket.write(`@${id} move ${pit}\r\n@${id} yield\r\n`);
  });
  return socket;
}

test('a lecturer runs a course on two boards, and a student withdraws and comes back', async ({ server, visit }) => {
  const port = (await server.api('GET', '/agents')).freeplay.tcp_port;
  const agents = ['Ada', HOSTILE_NAME, 'Cy'].map((name, at) => startAgent(port, name, `secret ${at}`));
  const lecturer = await visit('/agents', { name: 'Lecturer', ...PHONE });
  await expect(lecturer.getByText('3 of 3 connected')).toBeVisible();
  await lecturer.getByRole('link', { name: 'Run a tournament of agents' }).click();
  await lecturer.getByLabel('Name of the tournament').fill('Final');
  await lecturer.getByLabel('Boards').fill('3x2, 3 × 1');
  await lecturer.getByRole('radio', { name: 'Round robin' }).check();
  await lecturer.getByLabel('Two games for each pairing').uncheck();
  await press(lecturer, 'Create the tournament');
  await press(lecturer, 'Add agents');
  await expectAccessible(lecturer);
  await press(lecturer, 'All that are connected (3)');
  await expect(lecturer.getByText('3 of 3 connected')).toBeVisible();

  const student = await visit('/agents', { allowed: NETWORK_NOISE, ...PHONE });
  await student.getByText('Your agent’s tournaments').click();
  await student.getByLabel('Its auth:token').fill('a guess');
  await press(student, 'Show its tournaments');
  await expect(student.getByText('No agent has this token.')).toBeVisible();
  await student.getByLabel('Its auth:token').fill('secret 0');
  await press(student, 'Show its tournaments');
  await press(student, 'Withdraw');
  await student.getByRole('dialog').getByRole('button', { name: 'Withdraw' }).click();
  await expect(lecturer.getByText('2 of 2 connected')).toBeVisible();
  await expectAccessible(student);
  await press(student, 'Allow again');
  await expect(student.getByText('Organisers who can’t enter it')).toBeHidden();

  await press(lecturer, 'Add agents');
  await lecturer.getByRole('checkbox', { name: 'Ada' }).check();
  await press(lecturer, 'Add the ticked agents');
  await expect(lecturer.getByText('3 of 3 connected')).toBeVisible();
  agents[2].destroy();
  await expect(lecturer.getByRole('row', { name: 'Cy' }).getByText('not connected')).toBeVisible();
  await press(lecturer, 'Withdraw Cy');
  await lecturer.getByRole('dialog').getByRole('button', { name: 'Withdraw' }).click();
  await expect(lecturer.getByText('2 of 2 connected')).toBeVisible();
  await press(lecturer, 'Start round 1');
  await lecturer.getByRole('link', { name: 'Overall results' }).click();
  await expect(lecturer.locator('.series').getByText('Finished')).toBeVisible();
  await expect(lecturer.getByRole('columnheader')).toHaveText(['Rank', 'Player', 'Total', '3×2', '3×1']);
  await expect(lecturer.getByRole('rowheader', { name: HOSTILE_NAME })).toBeVisible();
  await expectAccessible(lecturer);
  await lecturer.getByRole('link', { name: '3×2' }).click();
  await expect(lecturer.getByText('First on this board:').first()).toBeVisible();
  for (const agent of agents) agent.destroy();
});
