import { readFile } from 'node:fs/promises';
import { standingsLayout, wallLayout } from '../static/tournaments/projector-layout.js';
import {
  NETWORK_NOISE,
  PHONE,
  expect,
  expectAccessible,
  followLink,
  loaded,
  play,
  press,
  setHidden,
  test,
} from './support.js';

const PROJECTOR = { viewport: { width: 1280, height: 720 } };

const pupilNames = (count) => Array.from({ length: count }, (_, at) => `Pupil no. ${at + 1}`);

/** A Swiss whose rounds wait for its organiser, and their calls. */
async function organise(server, settings = {}) {
  const session = await server.api('POST', '/guests', { name: 'Teacher' });
  const usual = { name: 'Cup', game: 'kalah', format: 'swiss', manual_rounds: true, show_up_s: 600 };
  const { id } = await server.api('POST', '/tournaments', { ...usual, ...settings }, session.token);
  const call = (method, path = '', body = undefined) =>
    server.api(method, `/tournaments/${id}${path}`, body, session.token);
  const rule = (game, winner) => call('PUT', `/games/${game.id}/result`, { winner });
  const inPlay = async () => (await call('GET')).games.filter(({ result }) => !result);
  return {
    id,
    session,
    call,
    rule,
    async enter(name) {
      const guest = await server.api('POST', '/guests', { name });
      await server.api('POST', `/tournaments/${id}/entrants`, {}, guest.token);
      return guest;
    },
    async startRound() {
      await call('POST', '/start');
      return inPlay();
    },
    async finishRound() {
      for (const game of await inPlay()) await rule(game, 0);
    },
  };
}

test.use({ flags: '--base-path /games' });

test('a player is taken to each board once, from wherever they wait', async ({ server, visit }) => {
  const cup = await organise(server, { rounds: 3 });
  const guests = [];
  for (const name of ['Ana', 'Ben', 'Cy', 'Di']) guests.push(await cup.enter(name));
  const isAnas = ({ players }) => players.some(({ name }) => name === 'Ana');
  const tablet = await visit('/learn', { session: guests[0], ...PHONE });
  const expectAt = (game) => expect(tablet).toHaveURL(`${server.url}/r/${game.id}`);
  const open = async (path) => {
    await tablet.goto(server.url + path);
    await loaded(tablet);
  };

  // A tab that is out of sight hears of the game, and leaves the visit to one that she sees.
  await setHidden(tablet, true);
  const first = await cup.startRound();
  const mine = first.find(isAnas);
  const hasLoadedRule = () => performance.getEntriesByType('resource').some(({ name }) => /next-board/.test(name));
  await tablet.waitForFunction(hasLoadedRule);
  await tablet.waitForTimeout(200);
  await expect(tablet).toHaveURL(`${server.url}/learn`);
  await setHidden(tablet, false);
  await expectAt(mine);

  // She may leave her board for the standings, and a reload leaves her there.
  await followLink(tablet, 'Cup');
  await open(`/t/${cup.id}`);
  await expect(tablet.getByRole('link', { name: /^Go to your game/ })).toBeVisible();
  await tablet.getByLabel('Games', { exact: true }).check();
  await expect(tablet.locator('.fixture')).toHaveCount(2);
  await expect(tablet).toHaveURL(`${server.url}/t/${cup.id}`);

  // Her visit doesn't count for her opponent, on the same tablet.
  const playAs = (session) =>
    tablet.evaluate((value) => {
      localStorage.setItem('melonpit/games/session', JSON.stringify(value));
      dispatchEvent(new StorageEvent('storage', { key: 'melonpit/games/session' }));
    }, session);
  await playAs(guests.slice(1).find(({ player }) => mine.players.some(({ id }) => id === player.id)));
  await expectAt(mine);
  await playAs(guests[0]);

  // She watches a classmate.
  await open(`/r/${first.find((game) => game !== mine).id}`);
  await cup.finishRound();
  const second = (await cup.startRound()).find(isAnas);
  await expectAt(second);

  // She reloads a game that is over.
  await cup.finishRound();
  await open(`/r/${second.id}`);
  await expect(tablet.getByText('You will be taken to your next board.')).toBeVisible();
  await expectAt((await cup.startRound()).find(isAnas));
});

test('a guest enters a knockout by its link, and the bracket shows who went through', async ({ server, visit }) => {
  const cup = await organise(server, { format: 'knockout', show_up_s: 60 });
  const guest = await visit(`/t/${cup.id}`, PHONE);
  await guest.getByLabel('Your name').fill('Lea');
  await press(guest, 'Enter the tournament');
  await expect(guest.getByText('You are in, Lea')).toBeVisible();
  await cup.call('POST', '/entrants', {});
  const [game] = await cup.startRound();
  await expect(guest.getByRole('link', { name: 'Cup' })).toBeVisible();
  await expect(guest).toHaveURL(new RegExp(`/r/${game.id}$`));

  const winner = game.players.findIndex(({ name }) => name === 'Lea');
  // The lot decides whether Lea has to move before she waits.
  if (winner === 0) await play(guest, '1');
  await expect(guest.locator('.status')).toContainText('They have 1 minute for their first move');
  await cup.rule(game, winner);
  await guest.getByLabel('Bracket').check();
  await expect(guest.locator('.bracket strong bdi')).toHaveText(['Lea']);
  await expect(guest.locator('.progress')).toHaveText('Lea won the tournament.');
  await expectAccessible(guest);
});

test('an organiser makes, changes, ends, copies and deletes a tournament', async ({ server, visit }) => {
  const page = await visit('/tournaments/new', { name: 'Teacher', timezoneId: 'Asia/Manila', allowed: NETWORK_NOISE });
  const tomorrow = new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10);
  await page.getByLabel('Name of the tournament').fill('Friday');
  await page.getByLabel('Rounds', { exact: true }).fill('4');
  await page.getByLabel('Start by itself at').fill(`${tomorrow}T09:30`);
  await page.getByLabel('Seed the players by rating').check();
  await page.getByLabel('Rated').check();
  await expectAccessible(page);
  await press(page, 'Create the tournament');
  await expect(page.locator('.progress')).toContainText('09:30');
  const path = `/tournaments/${page.url().split('/').pop()}`;
  const call = (method, rest = '', body = undefined) => server.api(method, path + rest, body, page.session.token);
  const starts_at = `${tomorrow}T01:30:00Z`;
  expect(await call('GET')).toMatchObject({ rounds_asked: 4, seeding: 'rating', rated: true, starts_at });

  // What a Swiss had and an arena can't have is dropped. What someone else changes meanwhile stays.
  await press(page, 'Rename or change');
  await page.getByLabel('Name of the tournament').fill('Friday arena');
  await call('PATCH', '', { chat: false });
  await page.getByLabel('Sungka').check();
  await page.getByLabel('Arena', { exact: true }).check();
  await page.getByLabel('Length in minutes').fill('20');
  await page.getByLabel('Start by itself at').fill('');
  await page.getByLabel('Rated').uncheck();
  await press(page, 'Save');
  await expect(page.locator('h1')).toHaveText('Friday arena');
  await expect(page.locator('.tournament > header')).toContainText('Arena (20 minutes) · Sungka');
  const settings = { name: 'Friday arena', game: 'sungka', minutes: 20, rated: false, starts_at: null, chat: false };
  expect(await call('GET')).toMatchObject(settings);

  for (const name of ['Ana', 'Ben']) {
    const { token } = await server.api('POST', '/guests', { name });
    await server.api('POST', `${path}/entrants`, {}, token);
  }
  await press(page, 'Start the arena');
  await expect(page.locator('.progress')).toHaveText(/^(20:00|19:\d\d|18:\d\d) left · 1 game in play$/);
  await press(page, 'End the tournament');
  await press(page, 'Let the games finish');
  await expect(page.locator('.progress')).toHaveText('It ends when the last game does.');
  await page.getByLabel('Games', { exact: true }).check();
  await page.getByRole('button', { name: /^Set the result of/ }).click();
  await press(page, 'Ben wins');
  await expect(page.locator('.fixture .tally')).toHaveText(/^(2 – 0|0 – 2)$/);
  await expect(page.locator('.progress')).toHaveText('Ben won the tournament.');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Results (CSV)')]);
  expect(download.suggestedFilename()).toBe('Friday arena.csv');
  expect(await readFile(await download.path(), 'utf8')).toMatch(/^\ufeffRank,Name,.*\r\n1,Ben,/);

  await followLink(page, 'Make a copy');
  await press(page, 'Create the tournament');
  await expect(page.getByText('Nobody has entered yet.')).toBeVisible();
  const copy = `/tournaments/${page.url().split('/').pop()}`;
  expect(await server.api('GET', copy)).toMatchObject({ ...settings, status: 'open' });
  await press(page, 'Delete');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page).toHaveURL(`${server.url}/tournaments`);
  await expect(page.getByRole('link', { name: /Friday arena/ })).toHaveText([/Finished/]);
});

test("a copy of a class's tournament takes the class, and is made once though entering it fails", async ({
  server,
  visit,
}) => {
  const cup = await organise(server);
  const klass = await server.api('POST', '/classes', { name: '7B', names: pupilNames(3) }, cup.session.token);
  await cup.call('POST', '/entrants', { class: klass.id });
  const page = await visit(`/tournaments/new?copy=${cup.id}`, { session: cup.session, allowed: NETWORK_NOISE });
  const archive = (archived) => server.api('PATCH', `/classes/${klass.id}`, { archived }, cup.session.token);
  await page.getByLabel('Pupil no. 2').uncheck();
  await archive(true);
  await press(page, 'Create the tournament');
  await expect(page.getByRole('alert')).toContainText('archived');
  await archive(false);
  await page.getByLabel('Name of the tournament').fill('Cup 2');
  await press(page, 'Create the tournament');
  await expect(page.getByRole('link', { name: 'Class: 7B' })).toBeVisible();
  await expect(page.locator('.standings tr', { hasText: 'withdrawn' }).locator('bdi')).toHaveText('Pupil no. 2');
  await press(page, 'Bring Pupil no. 2 back');
  await expect(page.locator('.progress')).toHaveText('3 players have entered.');
  await expect(page.getByRole('button', { name: 'Withdraw Pupil no. 2' })).toBeFocused();
  const { tournaments } = await server.api('GET', '/me/tournaments', undefined, cup.session.token);
  expect(tournaments.map(({ name }) => name)).toEqual(['Cup 2', 'Cup']);
});

test('the projector leads pupils to their cards, and shows everyone with no hands', async ({ server, visit }) => {
  const cup = await organise(server);
  const names = pupilNames(66);
  await cup.call('POST', '/pupils', { names: names.slice(0, 31) });
  // A jump of the clock may give up a socket that is still connecting.
  const page = await visit(`/t/${cup.id}`, { ...PROJECTOR, allowed: NETWORK_NOISE });
  await expect(page.getByRole('link', { name: 'I have a card' })).toBeVisible();
  await expect(page.getByLabel('Your name')).toHaveCount(0);

  await page.clock.install();
  await followLink(page, 'Live games');
  await expect(page.locator('.share input')).toHaveValue(`${server.url}/card`);
  /** The names that lie wholly on the screen. */
  const inView = (selector) =>
    page.locator(selector).evaluateAll((all) =>
      all.flatMap((name) => {
        const { top, bottom, left, right } = name.getBoundingClientRect();
        const isWhole = top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth && bottom - top >= 15;
        return isWhole && name.scrollWidth <= name.clientWidth ? name.textContent : [];
      }),
    );
  await expect.poll(() => inView('.ranking bdi')).toEqual(names.slice(0, 31));

  await cup.call('POST', '/pupils', { names: names.slice(31) });
  await cup.startRound();
  await expect(page.locator('.boards .pager')).toHaveText(/^Boards \d+–\d+ of 33$/);
  const seen = { '.ranking bdi': new Set(), '.wall bdi': new Set() };
  const lookAndWait = async () => {
    for (const [selector, found] of Object.entries(seen)) for (const name of await inView(selector)) found.add(name);
    await page.clock.fastForward(5000);
    return Object.values(seen).map(({ size }) => size);
  };
  await expect.poll(lookAndWait, { intervals: [300] }).toEqual([66, 66]);
  await press(page, 'Hold this page');
  await expect(page.locator('.wall .board').first()).toBeVisible();
  await expectAccessible(page);
});

test('any number of pupils fits a screen, in pages of a readable size', () => {
  const faults = [];
  for (const room of [4 / 3, 16 / 9, 21 / 9].map((ratio) => ({ width: 38 * ratio, height: 38 }))) {
    const fits = ({ rows, columns, size }, width, least) =>
      rows * columns >= size && width / columns >= least.width && room.height / rows >= least.height;
    for (let total = 1; total <= 200; total++) {
      const list = standingsLayout(room, total, false);
      if (!fits(list, list.width, { width: 15, height: 1.6 })) faults.push([room, total, list]);
      const width = room.width - list.width;
      for (const shape of ['wide', 'square']) {
        const wall = wallLayout({ ...room, width }, Math.ceil(total / 2), shape);
        if (!fits(wall, width, { width: 10.5, height: 6.6 })) faults.push([room, total, wall]);
      }
    }
  }
  expect(faults).toEqual([]);
});

test("results move neither the organiser's focus nor their scroll, on a phone", async ({ server, visit }) => {
  const cup = await organise(server, { format: 'round_robin' });
  await cup.call('POST', '/pupils', { names: pupilNames(13) });
  const ana = await cup.enter('Ana Maria Sampaguita Dela Cruz');
  const games = await cup.startRound();
  const page = await visit(`/t/${cup.id}`, { session: cup.session, ...PHONE });
  const row = (name) => page.locator('.standings tr', { has: page.getByText(name, { exact: true }) });
  const place = () =>
    page.evaluate(() => {
      const { top } = document.querySelector('.shown').getBoundingClientRect();
      const left = document.querySelector('.scroll')?.scrollLeft;
      return {
        top,
        left,
        scrollY,
        isSameFocus: (window.focused ??= document.activeElement) === document.activeElement,
      };
    });
  const focusOn = async (control) => {
    await control.focus();
    await page.evaluate(() => {
      delete window.focused;
      document.querySelector('.scroll')?.scrollTo({ left: 30 });
    });
    return place();
  };

  // The last of the list wins, and the focus goes up with their row.
  const last = (await cup.call('GET')).standings.at(-1);
  const lastsGame = games.find(({ players }) => players.some(({ id }) => id === last.player.id));
  let before = await focusOn(row(last.label).getByRole('button'));
  expect(before.scrollY).toBeGreaterThan(300);
  await expect(row(ana.player.name).locator('.badge')).toHaveText('not connected');
  await visit(`/t/${cup.id}`, { session: ana });
  await expect(row(ana.player.name).locator('.badge')).toHaveText('connected');
  await expect(page.getByText('1 of 14 connected')).toBeAttached();
  await cup.rule(lastsGame, Number(lastsGame.players[1].id === last.player.id));
  await expect(page.locator('.standings bdi').first()).toHaveText(last.label);
  expect(await place()).toEqual(before);

  // A round ends, and the next begins.
  await page.getByLabel('Games', { exact: true }).check();
  before = await focusOn(page.getByRole('button', { name: /^Set the result of/ }).nth(5));
  await cup.finishRound();
  await cup.startRound();
  await expect(page.locator('.fixture .badge')).toHaveCount(7);
  expect(await place()).toEqual(before);

  // The names stay in view however far the cross-table is scrolled, and each tells of its games in words.
  await page.getByLabel('Cross-table').check();
  const name = page.locator('.cross').getByRole('button', { name: new RegExp(`${last.label}$`) });
  await name.scrollIntoViewIfNeeded();
  await page.locator('.scroll').evaluate((region) => region.scrollTo({ left: region.scrollWidth }));
  await expect(name).toBeInViewport({ ratio: 0.99 });
  await expect(name.locator('xpath=ancestor::tr/td[last()]')).toBeInViewport({ ratio: 0.9 });
  await name.click();
  const beaten = lastsGame.players.find(({ id }) => id !== last.player.id).name;
  await expect(page.getByRole('dialog').getByRole('link')).toHaveText([`${beaten}Round 11`, /Round 2…$/]);
  await press(page, 'Close');
  await page.locator('.scroll').evaluate((region) => region.scrollTo({ left: 0 }));
  await expectAccessible(page);
});
