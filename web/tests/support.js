import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import axe from 'axe-core';
import { Server } from '../tools/server.js';

export { expect };

const manifest = JSON.parse(readFileSync(new URL('../static/manifest.json', import.meta.url), 'utf8'));
export const GAMES = Object.keys(manifest.games);

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 360 } };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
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
   * Opens a path in a browser of its own, as a new guest if given a `name`, or with a `session`. Other options are
   * Playwright's. The test fails on any console error that `page.allowed` doesn't match.
   */
  visit: async ({ browser, server, serviceWorkers }, use) => {
    const contexts = [];
    const errors = [];
    await use(async (path, { name, session, allowed, ...options } = {}) => {
      session ??= name && (await server.api('POST', '/guests', { name }));
      const { origin, pathname } = new URL(`${server.url}/`);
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
      const page = Object.assign(await context.newPage(), { session, allowed });
      page.on(
        'console',
        (line) =>
          line.type() === 'error' &&
          !page.allowed?.test(line.text()) &&
          errors.push(`${line.text()} ${line.location().url}`),
      );
      page.on('pageerror', (error) => errors.push(error.stack));
      await page.goto(path.startsWith('/') ? server.url + path : path);
      if (path !== 'about:blank') await loaded(page);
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

/** Plays a move as the wire writes it, by pressing its pit, its points or the swap's button. */
export async function play(page, move) {
  if (move === 'swap') return page.locator('button.swap').click();
  for (const place of move.split('-')) await page.locator(`[data-move="${place}"]`).click();
}

/** Fails on any WCAG 2.2 AA violation, and on a page that is wider than its screen. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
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
