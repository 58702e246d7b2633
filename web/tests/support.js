import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test as base, expect } from '@playwright/test';

import jsQR from 'jsqr';
import { Server } from '../tools/server.js';

export { expect };

const manifest = JSON.parse(readFileSync(new URL('../static/manifest.json', import.meta.url), 'utf8'));
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
export const GAMES = Object.keys(manifest.games);

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 360 } };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const MOVING = { reducedMotion: 'no-preference' };
export const HOSTILE_NAME = '<img src=x onerror=alert(1)>"{{url}}';

/** What Chromium itself logs for a refused request or a lost connection. */
export const NETWORK_NOISE = /Failed to load resource|WebSocket connection to|when fetching the script/;

export const test = base.extend({
  /** Flags for the server: `test.use({ flags: '--base-path /games' })`. */
  flags: ['', { option: true }],

  server: async ({ flags }, use) => {
    const server = await new Server(flags.split(' ').filter(Boolean)).start();
    await use(server);
    await server.remove();
  },

  /**
   * Opens a path in a browser of its own, as a new guest if given a `name`, or with a `session`. `prepare` runs before
   * the scripts of each page. Other options are Playwright's. The test fails on any console error that `page.allowed`
   * doesn't match.
   */
  visit: async ({ browser, server, serviceWorkers }, use) => {
    const contexts = [];
    const errors = [];
    await use(async (path, { name, session, allowed, prepare, ...options } = {}) => {
      session ??= name && (await server.api('POST', '/guests', { name }));
      const url = path.startsWith('/') ? server.url + path : path;
      const { origin } = new URL(url);
      const { pathname } = new URL(`${server.url}/`);
      const localStorage = session ? [{ name: `melonpit${pathname}session`, value: JSON.stringify(session) }] : [];
      const storageState = { cookies: [], origins: session ? [{ origin, localStorage }] : [] };
      const context = await browser.newContext({
        ...DESKTOP,
        reducedMotion: 'reduce',
        locale: 'en-GB',
        storageState,
        serviceWorkers,
        ...options,
      });
      contexts.push(context);
      if (prepare) await context.addInitScript(prepare);
      const page = Object.assign(await context.newPage(), { session, allowed });
      page.on(
        'console',
        (line) =>
          line.type() === 'error' &&
          !page.allowed?.test(line.text()) &&
          errors.push(`${line.text()} ${line.location().url}`),
      );
      page.on('pageerror', (error) => errors.push(error.stack));
      await page.goto(url);
      await loaded(page);
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(errors).toEqual([]);
  },

  /** Opens a room, and gives its id and both seats' pages once the game has begun. */
  startGame: async ({ server, visit }, use) => {
    await use(async (setup, options = {}) => {
      const session = await server.api('POST', '/guests', { name: 'Ana' });
      const { id } = await server.api('POST', '/rooms', { seat: 0, ...setup }, session.token);
      const [ana, ben] = await Promise.all([
        visit(`/r/${id}`, { session, ...options }),
        visit(`/r/${id}`, { name: 'Ben', ...options }),
      ]);
      await ben.locator('[data-join]').click();
      for (const page of [ana, ben]) await expect(page.locator('.plate .name')).toHaveText(['Ana', 'Ben']);
      return { id, ana, ben };
    });
  },
});

/** A room is loaded once its socket has answered or failed. */
export const loaded = (page) =>
  page.locator('main:not([aria-busy]) > :not(:has([data-connecting]))').first().waitFor({ state: 'attached' });
export const headline = (page) => page.locator('.status strong');
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export const followLink = (page, name) => page.getByRole('link', { name, exact: true }).click();
/** Presses a button of the topmost dialog. */
export const confirm = (page, name) => press(page.getByRole('dialog').last(), name);
export const card = (page, name) => page.locator('section', { has: page.getByRole('heading', { name, exact: true }) });

/** Fills in fields by their labels, and presses the form's first button. */
export async function submit(scope, fields) {
  for (const [label, value] of Object.entries(fields)) await scope.getByLabel(label, { exact: true }).fill(value);
  await scope.locator('form button').first().click();
}

export async function resign(page) {
  await press(page, 'Resign');
  await confirm(page, 'Resign');
}

/** For `page.route`: the server gets the request, and the page no answer. */
export const loseAnswer = (route) => route.fetch().then(() => route.abort());

/** Tells a page that its tab has gone out of sight, or has come back. */
export const setHidden = (page, value) =>
  page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, value);

/** What a phone's camera would read in a QR code. */
export async function scan(image) {
  await expect(image).toHaveAttribute('src', /^blob:/);
  const pixels = await image.evaluate(async (element) => {
    await element.decode();
    const canvas = new OffscreenCanvas(200, 200).getContext('2d');
    canvas.drawImage(element, 0, 0, 200, 200);
    return [...canvas.getImageData(0, 0, 200, 200).data];
  });
  return jsQR(Uint8ClampedArray.from(pixels), 200, 200).data;
}

/** Plays a move as the wire writes it, by pressing its pit, its points or the swap's button. */
export async function play(page, move) {
  if (move === 'swap') return page.locator('button.swap').click();
  for (const place of move.split('-')) await page.locator(`[data-move="${place}"]`).click();
}

/** Fails on any WCAG 2.2 AA violation, and on a page that is wider than its screen. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  const faults = await page.evaluate(async () => {
    const { violations } = await window.axe.run({
      runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
      resultTypes: ['violations'],
      preload: false,
    });
    const { scrollWidth, clientWidth } = document.documentElement;
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    return scrollWidth > clientWidth ? [...found, `${scrollWidth} px wide on a screen of ${clientWidth}`] : found;
  });
  expect(faults, page.url()).toEqual([]);
}

/** Loads another page of a server with no base path. */
export async function goTo(page, path) {
  await page.goto(new URL(path, page.url()).href);
  await loaded(page);
}

/**
 * Where a page can import the client's modules one by one. Each is a second copy beside the bundle's, so the page learns
 * of what they store only through `tellOfStorage`.
 */
export const sourcesOf = (page) => page.evaluate(() => new URL('..', document.querySelector('[type=module]').src).href);

/** Tells a page that these stored values have changed, as if in another tab. */
export const tellOfStorage = (page, ...keys) =>
  page.evaluate((keys) => keys.forEach((key) => dispatchEvent(new StorageEvent('storage', { key }))), keys);
