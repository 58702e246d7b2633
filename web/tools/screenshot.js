// Takes the README's picture: two real games, on a desktop and on a phone.
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { launchOptions } from './chromium.js';
import { Server } from './server.js';

const server = await new Server().start();
const browser = await chromium.launch(launchOptions);

/**
 * Plays some moves between two new players, and gives the first one's screen as a data URL.
 * @type {(setup: object, names: string[], moves: string, screen: import('@playwright/test').BrowserContextOptions) => Promise<string>}
 */
async function screenAfter(setup, names, moves, screen) {
  const sessions = await Promise.all(names.map((name) => server.api('POST', '/guests', { name })));
  const { id } = await server.api('POST', '/rooms', { ...setup, seat: 0 }, sessions[0].token);
  const sit = async (/** @type {object} */ session) => {
    const page = await browser.newPage({ reducedMotion: 'reduce', locale: 'en', deviceScaleFactor: 1.5, ...screen });
    await page.addInitScript((text) => localStorage.setItem('melonpit/session', text), JSON.stringify(session));
    await page.goto(`${server.url}/r/${id}`);
    return page;
  };
  const pages = await Promise.all(sessions.map(sit));
  await pages[1].click('[data-join]');
  for (const [seat, move] of moves.split(' ').map((made) => made.split(':'))) {
    for (const place of move.split('-')) await pages[Number(seat)].click(`[data-move="${place}"]`);
  }
  await pages[0].mouse.move(0, 0);
  await pages[0].waitForTimeout(1000);
  return `data:image/png;base64,${(await pages[0].screenshot()).toString('base64')}`;
}

try {
  const sungka = { game: 'sungka', clock: { initial_s: 600, increment_s: 5 } };
  const watermelon = { game: 'watermelon', rules: { setup: 'fixed' } };
  const desktop = await screenAfter(sungka, ['Ana', 'Lola'], '0:5 1:1 1:2 0:6 0:7 1:6 0:4', {
    viewport: { width: 1200, height: 720 },
  });
  const phone = await screenAfter(watermelon, ['小林', 'Ben'], '0:o-s 1:m-q 0:e-n 1:k-p 0:g-o 1:q-u', {
    viewport: { width: 380, height: 720 },
    colorScheme: 'dark',
  });
  const sheet = await browser.newPage({ viewport: { width: 1604, height: 720 } });
  await sheet.setContent(`
    <style>body { display: flex; gap: 24px; margin: 0 } img { height: 720px; border-radius: 14px }</style>
    <img src="${desktop}"><img src="${phone}">`);
  const path = fileURLToPath(new URL('../../docs/images/play.png', import.meta.url));
  await sheet.screenshot({ path, omitBackground: true });
} finally {
  await browser.close();
  await server.remove();
}
