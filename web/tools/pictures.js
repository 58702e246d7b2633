// Draws the home-screen icons and the previews of shared links, from the client's own boards.
// Given a game's name, it draws only that game's preview.
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { launchOptions } from './chromium.js';
import { Server } from './server.js';

/** @param {string} name */
const target = (name) => fileURLToPath(new URL(`../static/images/${name}`, import.meta.url));

const [only] = process.argv.slice(2);

const server = await new Server().start();
const browser = await chromium.launch(launchOptions);
try {
  const page = await browser.newPage({ bypassCSP: true, locale: 'en' });
  await page.goto(server.url);
  await page.locator('.games').waitFor();
  await page.addStyleTag({
    content: `
      .page.home > :not(:has(.games)), .setup, .game:not(:has(:checked)), .face small, .face::after, .masthead > :not(.brand) { display: none !important }
      .masthead { height: 120px; padding: 0 50px; border-width: 7px; box-shadow: inset 0 -7px var(--pith) }
      .brand { font-size: 56px !important }
      .face { position: fixed; inset: 120px 0 0; height: auto; padding: 36px 50px; border: 0; border-radius: 0 }
      .face .picture { height: 430px; transition: none }
      .face strong { position: fixed; z-index: 9; top: 20px; right: 50px; font-size: 52px; color: #fff }
      .masthead { position: static }`,
  });
  await page.setViewportSize({ width: 1200, height: 630 });
  for (const choice of await page.locator('.games input').all()) {
    const game = await choice.getAttribute('value');
    if (only && game !== only) continue;
    await choice.evaluate((input) => /** @type {HTMLElement} */ (input).click());
    // Fails, rather than draws an empty preview, if the styles above no longer fit the home page.
    await page.locator('.game :checked + .face .picture').waitFor();
    await page.waitForTimeout(500);
    await page.screenshot({ path: target(`preview-${game}.jpg`), quality: 80 });
  }
  await page.addStyleTag({
    content: `.brand img { position: fixed; z-index: 99; inset: 0; width: 100vw; height: 100vh; padding: 19vw; background: var(--rind) }`,
  });
  for (const size of only ? [] : [192, 512]) {
    await page.setViewportSize({ width: size, height: size });
    await page.screenshot({ path: target(`icon-${size}.png`) });
  }
} finally {
  await browser.close();
  await server.remove();
}
