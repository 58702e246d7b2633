// Times a room's page on a slow phone, with each server in turn. It exits with 1 if a later server misses a target,
// which is a share of the first one's time.
//
//   node tools/load-times.js [--runs 5] [--game kalah] [--waterfall] RELEASE_BINARY NEW_BINARY…
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium, expect } from '@playwright/test';
import { shellLaunchOptions } from './chromium.js';
import { Server } from './server.js';
import { SlowLink } from './slow-link.js';

/** 400 kbit/s each way. */
const SLOW = { bytesPerMs: 50, roundTripMs: 400 };
const FAST = { bytesPerMs: Infinity, roundTripMs: 0 };
const CPU_SLOWDOWN = 4;
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true, locale: 'en-GB' };
const WAIT_MS = 60_000;

/** The most that each wait may be of the first server's. The others show that no wait has only been moved. */
const TARGETS = new Map([
  ['Guest: the Join button', 0.6],
  ['Player: the board', 0.6],
  ['Player with the offline copy: the board', 0.6],
]);

/** @typedef {import('@playwright/test').BrowserContext} Context */
/** @typedef {import('@playwright/test').Page} Page */
/** @typedef {{ ms: number, requests: number, bytes: number }} Wait */
/** @typedef {{ binary: string, server: Server, link: SlowLink, waits: Map<string, Wait[]> }} Site */

const { values: options, positionals: binaries } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '5' },
    game: { type: 'string', default: 'kalah' },
    waterfall: { type: 'boolean', default: false },
  },
});
if (!binaries.length || !(Number(options.runs) >= 1)) {
  console.error('usage: node tools/load-times.js [--runs 5] [--game kalah] [--waterfall] BINARY…');
  process.exit(2);
}

/** Runs in the page. It notes in `times` when each control is first drawn, and when the latest press came. */
function noteTimes() {
  /** @type {Record<string, number>} */
  const times = {};
  Object.assign(window, { times });
  addEventListener('click', () => (times.press = Date.now()), true);
  const look = () => {
    for (const mark of ['data-join', 'data-move']) {
      if (times[mark] || !document.querySelector(`[${mark}]`)) continue;
      // A task that is queued from a frame's callback runs once that frame has been laid out and painted.
      requestAnimationFrame(() => setTimeout(() => (times[mark] ??= Date.now())));
    }
  };
  new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
}

/** @type {(page: Page, name: string) => Promise<number>} */
async function timeOf(page, name) {
  const read = (/** @type {string} */ name) => Reflect.get(window, 'times')[name];
  return (await page.waitForFunction(read, name, { polling: 20 })).jsonValue();
}

/** The requests that have reached the server, with when the browser sent them. @param {SlowLink} link */
const requestsOver = (link) =>
  link.up.delivered.flatMap(({ at, packet }) => {
    const line = /^([A-Z]+ \S+) HTTP/.exec(packet.toString('latin1'))?.[1];
    return line ? { at: at - SLOW.roundTripMs / 2, line } : [];
  });

/** @type {(site: Site, name: string, from: number, to: number) => void} */
function record({ link, waits }, name, from, to) {
  const isWithin = (/** @type {{ at: number }} */ { at }) => at >= from && at <= to;
  const bytes = link.down.delivered.filter(isWithin).reduce((sum, { packet }) => sum + packet.length, 0);
  const wait = { ms: to - from, requests: requestsOver(link).filter(isWithin).length, bytes };
  waits.set(name, [...(waits.get(name) ?? []), wait]);
}

/** @type {(site: Site, opened: number) => void} */
function printWaterfall({ binary, link }, opened) {
  if (!options.waterfall) return;
  console.log(`\n${binary}`);
  for (const { at, line } of requestsOver(link)) console.log(`${String(at - opened).padStart(6)} ms  ${line}`);
}

/** Opens a room in a new tab, with no connection open. @type {(site: Site, context: Context, room: string) => Promise<{ page: Page, opened: number }>} */
async function open({ link }, context, room) {
  const page = await context.newPage();
  page.setDefaultTimeout(WAIT_MS);
  await page.addInitScript(noteTimes);
  await (await context.newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });
  link.reset();
  link.speed = SLOW;
  await page.goto(`${link.url}/r/${room}`, { waitUntil: 'commit' });
  return { page, opened: await page.evaluate(() => Math.round(performance.timeOrigin)) };
}

/** An invited guest, who presses Join at once. @type {(site: Site, context: Context, room: string) => Promise<Page>} */
async function join(site, context, room) {
  const { page, opened } = await open(site, context, room);
  const shown = await timeOf(page, 'data-join');
  await page.locator('[data-join]').dispatchEvent('click');
  const mayMove = await timeOf(page, 'data-move');
  record(site, 'Guest: the Join button', opened, shown);
  record(site, 'Guest: from the press until they can move', await timeOf(page, 'press'), mayMove);
  printWaterfall(site, opened);
  return page;
}

/** Lets the page fetch all that it will, and closes it. @type {(site: Site, page: Page, mayKeepCopy: boolean) => Promise<void>} */
async function settle({ server, link }, page, mayKeepCopy) {
  link.speed = FAST;
  await page.waitForLoadState('networkidle');
  // The first release keeps no copy. The home page is the last file of one.
  if (mayKeepCopy && (await fetch(`${server.url}/offline.json`)).ok) {
    const hasCopy = () => page.evaluate(async () => Boolean(await caches.match('/', { ignoreVary: true })));
    await expect.poll(hasCopy, { timeout: WAIT_MS }).toBe(true);
  }
  await page.close();
}

/** A player who comes back on their turn, and moves at once. @type {(site: Site, context: Context, room: string, who: string) => Promise<void>} */
async function comeBack(site, context, room, who) {
  const { page, opened } = await open(site, context, room);
  const shown = await timeOf(page, 'data-move');
  await page.locator('[data-move]').first().dispatchEvent('click');
  const movesOf = async () => (await site.server.api('GET', `/matches/${room}`)).moves.length;
  await expect.poll(movesOf, { intervals: [25], timeout: WAIT_MS }).toBe(1);
  const stored = Date.now();
  await sleep(SLOW.roundTripMs);
  record(site, `${who}: the board`, opened, shown);
  record(site, `${who}: their move is stored`, opened, stored);
  printWaterfall(site, opened);
}

/** @type {(site: Site, browser: import('@playwright/test').Browser, mayKeepCopy: boolean) => Promise<void>} */
async function play(site, browser, mayKeepCopy) {
  const { token } = await site.server.api('POST', '/guests', { name: 'Ana' });
  const { id } = await site.server.api('POST', '/rooms', { game: options.game, seat: 1 }, token);
  const context = await browser.newContext({ ...PHONE, serviceWorkers: mayKeepCopy ? 'allow' : 'block' });
  await settle(site, await join(site, context, id), mayKeepCopy);
  await comeBack(site, context, id, mayKeepCopy ? 'Player with the offline copy' : 'Player');
  await context.close();
}

/** @type {(waits: Wait[] | undefined, field: keyof Wait) => number} */
function median(waits = [], field) {
  const sorted = waits.map((wait) => wait[field]).sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** Prints the medians, and says whether every target is met. @param {Site[]} sites */
function report(sites) {
  let isMet = true;
  for (const [name, firstWaits] of sites[0].waits) {
    console.log(`\n${name}`);
    for (const site of sites) {
      const waits = site.waits.get(name);
      const ratio = median(waits, 'ms') / median(firstWaits, 'ms');
      const target = site === sites[0] ? undefined : TARGETS.get(name);
      if (target && ratio > target) isMet = false;
      const columns = [
        `${(median(waits, 'ms') / 1000).toFixed(2)} s`,
        `${median(waits, 'requests')} requests`,
        `${(median(waits, 'bytes') / 1024).toFixed(1)} KiB`,
        `ratio ${ratio.toFixed(2)}`,
        target ? `${ratio > target ? 'MISSES' : 'meets'} ${target}` : '',
      ];
      console.log(`${columns.map((column) => column.padStart(14)).join('')}  ${site.binary}`);
    }
  }
  return isMet;
}

/** @type {Site[]} */
const sites = [];
const browser = await chromium.launch(shellLaunchOptions);
try {
  for (const binary of binaries) {
    const server = await new Server(['--no-rate-limits'], resolve(binary)).start();
    sites.push({ binary, server, link: await new SlowLink(server.url, SLOW).start(), waits: new Map() });
  }
  for (let run = 0; run < Number(options.runs); run++) {
    for (const mayKeepCopy of [false, true]) for (const site of sites) await play(site, browser, mayKeepCopy);
  }
  process.exitCode = report(sites) ? 0 : 1;
} finally {
  await browser.close();
  for (const { server, link } of sites) {
    link.stop();
    await server.remove();
  }
}
