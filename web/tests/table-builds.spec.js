import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PHONE, expect, expectAccessible, test } from './support.js';

test.use({ flags: '--table-pieces 3 --base-path /games' });

const START = { position: { board: '000...111............', to_place: [0, 0] }, seat: 0 };

/** Holds the folder's lock, as another build would, until its input ends. */
async function lockTables(server) {
  const folder = join(dirname(server.database), 'melonpit-tables');
  mkdirSync(folder);
  const holder = spawn('flock', [join(folder, '.lock'), 'cat']);
  holder.stdin.write('locked\n');
  await once(holder.stdout, 'data');
  return holder.stdin;
}

test('the analysis board shows that exact values are coming, and then shows them', async ({ server, visit }) => {
  const lock = await lockTables(server);
  try {
    const page = await visit(`/analysis#game=watermelon&start=${JSON.stringify(START)}`, PHONE);
    const progress = page.getByRole('progressbar', { name: 'Working out exact values' });
    const certainty = page.locator('.evaluation .badge').first();
    await expect(progress).toBeVisible({ timeout: 60_000 });
    await expect(certainty).not.toHaveText('Exact');
    await expect(page.locator('.evaluation')).not.toHaveAttribute('aria-busy');
    await expectAccessible(page);

    lock.end();
    await expect(certainty).toHaveText('Exact', { timeout: 60_000 });
    await expect(progress).toBeHidden();
  } finally {
    lock.end();
  }
});
