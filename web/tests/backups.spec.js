import { renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Server } from '../tools/server.js';
import { NETWORK_NOISE, PHONE, expect, expectAccessible, press, test } from './support.js';

/** Gives the password in the open dialog, and restores what is downloaded on another server. */
async function downloadAndRestore(page, password) {
  await page.getByLabel('Your password').fill(password);
  const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]);
  expect(download.suggestedFilename()).toMatch(/^melonpit-\d{4}-.*\.db$/);
  const other = new Server();
  await other.command('restore', await download.path());
  const players = await other.command('players', 'find', 'Host');
  await other.remove();
  return players;
}

test.describe('with a schedule', () => {
  test.use({ flags: '--backups backups --base-path /games' });

  test('an administrator backs up, downloads with their password, and sees a failure', async ({ server, visit }) => {
    const { session, password } = await server.appointed('Host', 'administrator');
    const page = await visit('/admin/backups', { session, allowed: NETWORK_NOISE, ...PHONE });
    const downloads = page.getByRole('button', { name: 'Download the backup of' });
    await expect(page.getByText('Time between backups: 1 day. Backups kept: 14.')).toBeVisible();
    await expect(downloads).toHaveCount(1);
    await press(page, 'Back up now');
    await expect(downloads).toHaveCount(2);

    await downloads.first().click();
    await page.getByLabel('Your password').fill('a wrong guess');
    await press(page, 'Download');
    await expect(page.getByRole('alert')).toHaveText('The password is wrong.');
    await expectAccessible(page);
    expect(await downloadAndRestore(page, password)).toContain(session.player.id);

    // A file is now where the folder was.
    const folder = join(dirname(server.database), 'backups');
    renameSync(folder, `${folder}.old`);
    await server.command('backup', folder);
    await press(page, 'Back up now');
    await expect(page.getByText('A backup failed on')).toContainText("can't make the folder backups");
    await expectAccessible(page);
  });
});

test('with no schedule, a new backup can still be downloaded', async ({ server, visit }) => {
  const { session, password } = await server.appointed('Host', 'administrator');
  const page = await visit('/admin/backups', { session });
  await expect(page.getByText('This server takes no backups by itself.')).toBeVisible();
  await press(page, 'Download a new backup');
  expect(await downloadAndRestore(page, password)).toContain(session.player.id);
});
