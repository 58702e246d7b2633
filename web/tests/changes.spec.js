import { guest, startRoom } from './calls.js';
import { PHONE, expect, test } from './support.js';

test('an open room follows a rename and a block, with no reload', async ({ server, visit }) => {
  const ana = await guest(server, 'Ana');
  const bo = await guest(server, 'Bo');
  const room = await startRoom(server, ana, bo);
  await server.api('POST', `/rooms/${room}/chat`, { text: 'Hello' }, ana.token);
  const page = await visit(`/r/${room}`, { session: bo, ...PHONE });
  await expect(page.getByRole('log', { name: 'Chat' })).toHaveText('Ana Hello');

  await server.api('PATCH', '/me', { name: 'Anabel' }, ana.token);
  await expect(page.getByRole('log', { name: 'Chat' })).toHaveText('Anabel Hello');
  await expect(page.locator('.plate', { hasText: 'Anabel' })).toBeVisible();
  await expect(page).toHaveTitle(/Anabel/);

  await server.api('POST', `/rooms/${room}/commands`, { type: 'resign' }, ana.token);
  const rematch = page.getByRole('button', { name: /rematch/i });
  await expect(rematch).toBeVisible();
  await server.api('PUT', `/me/blocks/${bo.player.id}`, { level: 'block' }, ana.token);
  await expect(rematch).toBeHidden();
});

test('the lobby leaves out the games of those whom the reader has blocked', async ({ server, visit }) => {
  const ana = await guest(server, 'Ana');
  const bo = await guest(server, 'Bo');
  const cy = await guest(server, 'Cy');
  for (const maker of [bo, cy]) await server.api('POST', '/rooms', { game: 'kalah', public: true }, maker.token);
  await server.api('PUT', `/me/blocks/${bo.player.id}`, { level: 'block' }, ana.token);
  const page = await visit('/lobby', { session: ana });
  await expect(page.locator('main a.item bdi')).toHaveText(['Cy']);
});
