import { fileURLToPath } from 'node:url';
import { NETWORK_NOISE, PHONE, expect, expectAccessible, press, test } from './support.js';

const WORKBOOK = fileURLToPath(new URL('../../tests/class-lists/year-7.xls', import.meta.url));

/** Two blocks in Windows-1252, with a late pupil in the wrong column and a line that is no pupil. */
const REGISTER = Buffer.from(
  ['No;Name;No;Name', '1;CRUZ, Ana;4;Peña, José', '2;Lim, Ben;5;Cruz, Ana', '3;<b>Go</b>, Cy;;Highest', 'Uy, Dan'].join(
    '\r\n',
  ),
  'latin1',
);

const tick = (page, name) => page.getByRole('checkbox', { name, exact: true });
const summary = (page) => page.locator('.list-summary');
const doubt = (page, name) => page.locator(`[data-doubt=${name}]`);

async function namesOf(server, page, id) {
  const { pupils } = await server.api('GET', `/classes/${id}`, undefined, page.session.token);
  return pupils.map(({ name }) => name).sort();
}

test('on a phone, next week’s list adds only newcomers, once, as the teacher ticked them', async ({
  server,
  visit,
}) => {
  const session = await server.api('POST', '/guests', { name: 'Teacher' });
  const { id } = await server.api('POST', '/classes', { name: '7B', names: ['Ana Cruz', 'Ben Lim'] }, session.token);
  const page = await visit(`/c/${id}/pupils`, { session, allowed: NETWORK_NOISE, ...PHONE });
  await press(page, 'Add from a list');
  const choose = (buffer) => page.getByLabel('Or choose a file').setInputFiles({ name: '7b', mimeType: '', buffer });
  await choose(Buffer.from('%PDF-1.7'));
  await expect(page.getByRole('alert').filter({ hasText: 'This kind of file can’t be read' })).toBeVisible();
  await choose(REGISTER);
  await expect(summary(page)).toContainText('4 names: <b>Go</b>, Cy · Peña, José · Cruz, Ana …');
  await expect(summary(page)).toContainText('2 are in the class already');
  await expect(doubt(page, 'left_out').getByRole('button')).toHaveText(['Line 5: Uy, Dan']);
  await expectAccessible(page);

  await doubt(page, 'odd_row').getByRole('button', { name: 'Line 4: Highest' }).tap();
  await expect(tick(page, 'Line 4: Highest')).toBeFocused();
  await page.getByRole('cell', { name: 'Highest' }).getByText('Highest').tap();
  await expect(tick(page, 'Line 4: Highest')).not.toBeChecked();

  // The teacher's ticks outlast another reading.
  const encoding = page.getByLabel('If letters look wrong');
  await encoding.selectOption('windows-1251');
  await expect(summary(page)).toContainText('3 names: <b>Go</b>, Cy · Peсa, Josй');
  await encoding.selectOption('windows-1252');
  await expect(summary(page)).toContainText('3 names: <b>Go</b>, Cy · Peña, José');
  await page.getByText('See, correct or add names').tap();
  await page.getByRole('textbox', { name: 'Line 4: <b>Go</b>, Cy' }).fill('Go, Cy');
  await page.getByLabel('More names').fill('Uy, Dan');

  // The pupils are stored, and the answer is a refusal from a proxy on the way.
  const answerAsProxy = async (route) => {
    await route.fetch();
    await route.fulfill({ status: 502, json: { code: 'unavailable' } });
  };
  await page.route('**/api/v1/classes/*/pupils', answerAsProxy);
  await press(page, 'Add 4 pupils');
  await expect(page.locator('.list-picker .error:not(:empty)')).toBeVisible({ timeout: 30_000 });
  await page.unroute('**/api/v1/classes/*/pupils');
  await press(page, 'Add 4 pupils');
  await expect(page).toHaveURL(/\/cards/);
  const all = ['Ana Cruz', 'Ben Lim', 'Cruz, Ana', 'Go, Cy', 'Peña, José', 'Uy, Dan'];
  expect(await namesOf(server, page, id)).toEqual(all);
});

test('by keyboard, a workbook’s sheet, columns and lines are chosen', async ({ server, visit }) => {
  const page = await visit('/classes', { name: 'Teacher' });
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await page.getByLabel('Name of the class').fill('7B');
  await page.getByLabel('Or choose a file').setInputFiles(WORKBOOK);
  await expect(summary(page)).toHaveText('4 names: José Peña · Ana Reyes · 王小明 …');
  await expect(doubt(page, 'other_sheets')).toBeVisible();

  await keys('Tab', 'ArrowDown');
  await expect(summary(page)).toHaveText('2 names: Ben Cruz · Maya Lim');
  await keys('ArrowUp');
  await expect(summary(page)).toContainText('José Peña');

  await keys('Tab', 'ArrowRight', 'ArrowRight', 'Space');
  await expect(summary(page)).toContainText('José · Ana');
  await expect(tick(page, 'Column 2: Last name')).toBeFocused();
  await keys('Space');
  await expect(summary(page)).toContainText('Peña José · Reyes Ana');
  await keys('End', 'ArrowUp', 'ArrowUp', 'Enter', 'Space');
  await expect(summary(page)).toHaveText("3 names: Peña José · 王小明 · O'Neil Zoë");

  await keys('Tab', 'Tab', 'Space');
  await expect(summary(page)).toHaveText("3 names: José Peña · 王小明 · Zoë O'Neil");
  await keys('Tab', 'Tab', 'Tab', 'Enter');
  await expect(page).toHaveURL(/\/c\/.*\/cards/);
  expect(await namesOf(server, page, page.url().match(/\/c\/([^/]+)/)[1])).toEqual([
    'José Peña',
    "Zoë O'Neil",
    '王小明',
  ]);
});
