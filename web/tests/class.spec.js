import { fileURLToPath } from 'node:url';

import { command } from './calls.js';
import {
  HOSTILE_NAME,
  NETWORK_NOISE,
  PHONE,
  confirm,
  expect,
  expectAccessible,
  followLink,
  play,
  press,
  scan,
  test,
} from './support.js';

const WORKBOOK = fileURLToPath(new URL('../../tests/class-lists/class-7b.xlsx', import.meta.url));
const ACCOUNT = { name: 'Ms Reyes', password: 'a long password' };

const codes = (page) => page.locator('.cards .code');
const lastPart = (page) => new URL(page.url()).pathname.split('/').pop();
const signIn = (server, code) => server.api('POST', '/sessions', { code });

/** Presses a button that prints, and gives the codes that had their QR code beside them at that moment. */
async function print(page, button) {
  const sheet = await page.evaluateHandle(() => {
    const sheet = {};
    sheet.codes = new Promise((done) => {
      const drawn = () => [...document.querySelectorAll('.cards > li')].filter((card) => card.firstChild.naturalWidth);
      window.print = () => done(drawn().map((card) => card.querySelector('.code').textContent));
    });
    return sheet;
  });
  await button.click();
  return sheet.evaluate((sheet) => sheet.codes);
}

/** Plays a game to its end through the API, with the first legal move each time. */
async function playOut(server, room, sessions) {
  let state = await server.api('GET', `/rooms/${room}`);
  while (!state.result) {
    const [seat] = state.to_move;
    const mover = sessions.find(({ player }) => player.id === state.players[seat].id);
    state = await command(server, room, mover, { type: 'move', turn: state.turn, move: state.legal[seat][0] });
  }
}

test.use({ flags: '--base-path /games' });

test('a workbook becomes a class that plays a Swiss from one computer and an arena from another', async ({
  server,
  visit,
}) => {
  // Making an account replaces the token, which the page may find out by a refusal.
  const first = await visit('/classes', { allowed: /401 \(Unauthorized\)/ });
  await first.getByLabel('Name of the class').fill('7B');
  await first.getByLabel('Or choose a file').setInputFiles(WORKBOOK);
  await press(first, 'Make a class of 4 pupils');
  await expect(codes(first)).toHaveCount(4);
  const names = await first.locator('.cards h2').allTextContents();
  const cards = await print(first, first.getByRole('button', { name: 'Print 4 cards' }));
  expect(cards).toHaveLength(4);
  const address = await scan(first.locator('.cards .qr').first());
  expect(address).toBe(`${server.url}/card#code=${cards[0]}`);

  await followLink(first, 'Make an account to keep them.');
  const registration = first.locator('section', { hasText: 'New here?' });
  await registration.getByLabel('Name').fill(ACCOUNT.name);
  await registration.getByLabel('Password').fill(ACCOUNT.password);
  await press(first, 'Make an account');
  await press(first, 'I have written it down');

  const pupil = await visit(address, PHONE);
  await expect(pupil.getByText('Wait here for your teacher')).toBeVisible();
  const sessions = await Promise.all(cards.map((code) => signIn(server, code)));
  const games = [];
  /** Sees the pupil to their board, plays every game that has begun, and waits for the tournament's end. */
  const playTournament = async (id, beforePlay) => {
    await expect(pupil).toHaveURL(/\/r\//);
    const room = lastPart(pupil);
    await beforePlay?.();
    const begun = (await server.api('GET', `/tournaments/${id}`)).games.map((game) => game.id);
    expect(begun).toContain(room);
    await Promise.all(begun.map((game) => playOut(server, game, sessions)));
    await expect(pupil.locator('.progress')).toContainText(/won the|share first/);
    games.push(...(await server.api('GET', `/tournaments/${id}`)).games);
  };
  const create = async (teacher) => {
    await teacher.getByText('Rules and timing').click();
    await teacher.getByLabel('Pits in a row').selectOption('3');
    await press(teacher, 'Create the tournament');
    await expect(teacher).toHaveURL(/\/t\//);
    await expect(pupil).toHaveURL(teacher.url());
    return lastPart(teacher);
  };

  await followLink(first, 'New tournament');
  await first.getByLabel('Rounds', { exact: true }).fill('1');
  const swiss = await create(first);
  await press(first, 'Start round 1');
  await playTournament(swiss);
  await first.close();

  // The other computer holds no codes. Printing there adds some, and the first cards go on working.
  const second = await visit('/classes', { session: await server.api('POST', '/sessions', ACCOUNT) });
  await second.getByRole('link', { name: '7B' }).click();
  await followLink(second, 'Cards');
  await expect(second.getByText('No code on this computer')).toHaveCount(4);
  const reprinted = await print(second, second.getByRole('button', { name: 'Print 4 cards' }));
  expect(new Set([...cards, ...reprinted]).size).toBe(8);
  for (const code of [cards[1], reprinted[1]]) expect((await signIn(server, code)).player.name).toBe(names[1]);

  await followLink(second, 'Lesson');
  await followLink(second, 'New tournament');
  await second.getByLabel('Arena').check();
  for (const absent of names.slice(2)) await second.getByLabel(absent).uncheck();
  const arena = await create(second);
  await press(second, 'Start the arena');
  await playTournament(arena, async () => {
    await press(second, 'End the tournament');
    await press(second, 'Let the games finish');
    await expect(second.getByRole('dialog')).toHaveCount(0);
  });

  await followLink(second, 'Classes');
  await second.getByRole('link', { name: '7B' }).click();
  await followLink(second, 'Progress');
  expect(games).toHaveLength(3);
  for (const [at, { player }] of sessions.entries()) {
    const results = games.flatMap(({ players, result: { winner } }) => {
      const seat = players.findIndex(({ id }) => id === player.id);
      return seat < 0 ? [] : [winner === null ? 'draw' : winner === seat ? 'win' : 'loss'];
    });
    expect(results).toHaveLength(at < 2 ? 2 : 1);
    const counts = ['win', 'draw', 'loss'].map((kind) => results.filter((result) => result === kind).length);
    const cells = second.getByRole('row', { name: names[at] }).getByRole('cell');
    await expect(cells).toHaveText([...[results.length, ...counts].map(String), /./, '0', '0']);
  }
});

test('a class plays friendly games from a position, and a shared tablet keeps nothing of a pupil', async ({
  server,
  visit,
}) => {
  const session = await server.api('POST', '/guests', {});
  const names = ['Ana', 'Ben', HOSTILE_NAME];
  const { id, pupils } = await server.api('POST', '/classes', { name: '7B', names }, session.token);
  const [ana, ben] = pupils;
  const tablet = await visit(`/card#code=${ben.code}`, PHONE);
  await expect(tablet.getByRole('heading', { name: 'Ben' })).toBeVisible();
  await expectAccessible(tablet);
  // Ben forgets to sign out, and Ana types her code.
  await tablet.goto(`${server.url}/card`);
  await tablet.getByLabel('The code on your card').fill(ana.code.toLowerCase());
  await press(tablet, 'Sign in');
  await followLink(tablet, 'Practise');
  await expect(tablet.locator('.my-class')).toContainText('Ana');

  const teacher = await visit(`/c/${id}/games`, { session, ...PHONE });
  await press(teacher, 'Set up a position');
  await press(teacher, 'Clear');
  const places = teacher.locator('.controls button');
  for (const place of [0, 1, 8]) await places.nth(place).click();
  await press(teacher, 'Done');
  await expect(teacher.getByText('Red moves first.')).toBeVisible();
  await teacher.getByLabel('I choose').check();
  await press(teacher, 'Start the games');
  await expect(teacher.getByText('Choose at least two pupils.')).toBeVisible();
  for (const name of ['Ana', 'Ben']) await press(teacher, name);
  await expectAccessible(teacher);
  await press(teacher, 'Start the games');
  await expect(teacher.getByText(`Not in a game: ${HOSTILE_NAME}`)).toBeVisible();

  await expect(tablet).toHaveURL(/\/r\//);
  const room = lastPart(tablet);
  await expect(teacher.getByRole('link', { name: /Ana.*Ben/ })).toHaveAttribute('href', `/games/r/${room}`);
  const { start } = await server.api('GET', `/matches/${room}`);
  expect(start.position.pits.flat().filter(Boolean)).toEqual([1, 1, 1]);
  await play(tablet, String(start.position.pits[0].indexOf(1) + 1));
  await followLink(teacher, 'Friendly games');
  await press(teacher, 'Start the games');
  await expect(teacher.getByRole('dialog')).toContainText('Players still in a friendly game: 2.');
  await confirm(teacher, 'Cancel');
  await followLink(teacher, 'Lesson');
  await expect(teacher.getByRole('link', { name: /Ana.*Ben/ })).toHaveAttribute('href', `/games/r/${room}`);
  await press(teacher, 'Call off the friendly games');
  await confirm(teacher, 'Call off the friendly games');
  await expect(teacher.getByText('Nobody is playing.')).toBeVisible();

  await press(tablet, 'Menu');
  await followLink(tablet, 'My class');
  await press(tablet, 'Sign out');
  await expect(tablet.getByLabel('The code on your card')).toBeVisible();
  const kept = () => tablet.evaluate(() => JSON.stringify(localStorage));
  await expect.poll(kept).not.toMatch(new RegExp(['"Ana', '"Ben', ana.player.id, ben.player.id, room].join('|')));
});

test('a tournament’s pupils become a class, which is changed, shared and deleted', async ({ server, visit }) => {
  const session = await server.api('POST', '/guests', {});
  const call = (method, path, body) => server.api(method, path, body, session.token);
  const cup = await call('POST', '/tournaments', { name: 'Cup', format: 'swiss', game: 'kalah' });
  const { players } = await call('POST', `/tournaments/${cup.id}/pupils`, { names: ['Ana', 'Ben'] });
  const issue = async (pupils) => (await call('POST', `/tournaments/${cup.id}/cards`, { players: pupils })).cards;
  const old = await issue(players.map(({ id }) => id));
  await issue([players[1].id]);
  const other = await call('POST', '/classes', { name: '7C', names: [] });
  const colleague = await server.api('POST', '/accounts', ACCOUNT);

  // The codes are kept as the first release kept them, and Ben's has been revoked since.
  const page = await visit('/classes', { session, ...PHONE, allowed: NETWORK_NOISE });
  const released = JSON.stringify(Object.fromEntries(old.map(({ player, code }) => [player.id, code])));
  await page.evaluate(([id, value]) => localStorage.setItem(`melonpit/games/cards/${id}`, value), [cup.id, released]);
  await page.goto(`${server.url}/t/${cup.id}/cards`);
  await expect(codes(page)).toHaveText([old[0].code]);
  await press(page, 'Make them a class');
  await expect(codes(page)).toHaveCount(2);
  await expectAccessible(page);
  expect((await signIn(server, old[0].code)).player.name).toBe('Ana');

  const shown = await codes(page).allTextContents();
  await page.reload();
  await expect(codes(page)).toHaveText(shown);
  await page.getByRole('group', { name: 'Ana' }).getByRole('button', { name: 'New card' }).click();
  await confirm(page, 'New card');
  await expect(codes(page).first()).not.toHaveText(shown[0]);
  for (const code of [old[0].code, shown[0]]) await expect(signIn(server, code)).rejects.toThrow('unauthorized');

  // Another computer revokes Ben's code, so this one must not print it.
  const [{ id }] = (await server.api('GET', `/tournaments/${cup.id}`)).classes;
  await call('POST', `/classes/${id}/cards`, { players: [players[1].id], revoke: true });
  const printed = await print(page, page.getByRole('group', { name: 'Ben' }).getByRole('button', { name: 'Print' }));
  expect(printed).toHaveLength(1);
  expect((await signIn(server, printed[0])).player.name).toBe('Ben');

  await followLink(page, 'Pupils');
  await page.getByLabel('A new pupil’s name').fill('Cy');
  await press(page, 'Add');
  await expect(page.locator('.cards h2')).toHaveText(['Cy']);
  await followLink(page, 'Pupils');
  await press(page, 'Ben');
  await page.getByLabel('Name', { exact: true }).fill('Benito');
  await page.getByLabel('Class', { exact: true }).selectOption({ label: '7C' });
  await press(page, 'Save');
  await press(page, 'Cy');
  await press(page, 'Remove from the class');
  await confirm(page, 'Remove');
  await expect(page.locator('.pupils bdi')).toHaveText(['Ana']);
  await expectAccessible(page);
  expect((await call('GET', `/classes/${other.id}`)).pupils.map(({ name }) => name)).toEqual(['Benito']);

  await followLink(page, 'Settings');
  await page.getByLabel('A co-teacher’s account name').fill(ACCOUNT.name);
  await press(page, 'Add');
  await expect(page.getByRole('listitem').filter({ hasText: ACCOUNT.name })).toBeVisible();
  await page.getByLabel('Free typing').check();
  await press(page, 'Save');
  await press(page, 'Archive');
  await expect(page.getByText('Archived', { exact: true })).toBeVisible();
  const seen = () => server.api('GET', `/classes/${id}`, undefined, colleague.token);
  await expect.poll(seen).toMatchObject({ chat: 'free', archived: true });
  await press(page, 'Delete the class');
  await confirm(page, 'Delete for good');
  await expect(page.locator('.item strong')).toHaveText(['7C']);

  const next = await call('POST', '/tournaments', { name: 'Next cup', format: 'swiss', game: 'kalah' });
  await page.goto(`${server.url}/t/${next.id}`);
  await press(page, 'Add a class');
  await press(page, 'Enter the class');
  await expect(page.locator('.standings bdi')).toHaveText(['Benito']);
});

test('open pages follow what another computer does to the class', async ({ server, visit }) => {
  const session = await server.api('POST', '/guests', {});
  const call = (method, path, body) => server.api(method, path, body, session.token);
  const { id, pupils } = await call('POST', '/classes', { name: '7B', names: ['José Peña', 'Ben'] });
  const tablet = await visit(`/card#code=${pupils[0].code}`, { ...PHONE, allowed: NETWORK_NOISE });
  await expect(tablet.getByRole('heading', { name: 'José Peña' })).toBeVisible();

  const teacher = await visit(`/c/${id}/settings`, { session, ...PHONE, allowed: NETWORK_NOISE });
  await call('PATCH', `/classes/${id}`, { chat: 'free', archived: true });
  await press(teacher, 'Save');
  await expect(teacher.getByLabel('Free typing')).toBeChecked();
  await expect(tablet.locator('.now h2')).toHaveText('This class has ended');
  await call('PATCH', `/classes/${id}`, { archived: false });

  await followLink(teacher, 'Cards');
  await press(teacher, 'Show the codes');
  await expect(codes(teacher)).toHaveCount(2);
  const [code] = await codes(teacher).allTextContents();
  await call('DELETE', `/classes/${id}`);
  await teacher.evaluate(() => dispatchEvent(new Event('online')));
  await expect(teacher.locator('.page.empty h1')).toBeVisible();
  const kept = (page) => page.evaluate(() => JSON.stringify(localStorage));
  expect(await kept(teacher)).not.toContain(code);

  await expect(tablet.getByText('ask your teacher for a new one')).toBeVisible();
  await expect(tablet.getByLabel('The code on your card')).toBeVisible();
  await expect.poll(() => kept(tablet)).not.toContain('José');
});

test('a bookmark of a class’s page asks for a sign-in on another computer, and then opens', async ({
  server,
  visit,
}) => {
  const teacher = await server.api('POST', '/accounts', ACCOUNT);
  const { id } = await server.api('POST', '/classes', { name: '7B', names: ['Ana'] }, teacher.token);
  const page = await visit(`/c/${id}/progress?period=week`, PHONE);
  const form = page.locator('form', { has: page.getByRole('button', { name: 'Sign in', exact: true }) });
  await form.getByLabel('Name').fill(ACCOUNT.name);
  await form.getByLabel('Password').fill(ACCOUNT.password);
  await press(form, 'Sign in');
  await expect(page.getByText('0 of 1 played')).toBeVisible();
  await expect(page.getByLabel('Period')).toHaveValue('week');

  const other = await visit('/classes', PHONE);
  await followLink(other, 'I have classes on another computer');
  const otherForm = other.locator('form', { has: other.getByRole('button', { name: 'Sign in', exact: true }) });
  await otherForm.getByLabel('Name').fill(ACCOUNT.name);
  await otherForm.getByLabel('Password').fill(ACCOUNT.password);
  await press(otherForm, 'Sign in');
  await expect(other.locator('.item strong')).toHaveText(['7B']);
});

test('a banned pupil is told so, on a page that keeps its button for signing out', async ({ server, visit }) => {
  const teacher = await server.api('POST', '/guests', {});
  const { pupils } = await server.api('POST', '/classes', { name: '7B', names: ['Ana'] }, teacher.token);
  const session = await signIn(server, pupils[0].code);
  const page = await visit('/class', { session, allowed: /403 \(Forbidden\)/ });
  await expect(page.getByText('Wait here for your teacher')).toBeVisible();
  await server.command('players', 'ban', session.player.id);
  // The server may take a moment to hear of a command's ban.
  await expect(() =>
    expect(server.api('GET', '/me/class', undefined, session.token)).rejects.toThrow('forbidden'),
  ).toPass();
  await page.reload();
  await expect(page.locator('.now')).toHaveText('The host has banned this player.');
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible();
});
