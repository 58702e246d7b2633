// Debian's Firefox and WebKitGTK, behind the same calls. Playwright drives only its own builds of these, which no
// package registry has.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from '@playwright/test';
import puppeteer from 'puppeteer-core';

const ANSWER_WITHIN_MS = 60_000;

/**
 * @typedef {object} Browser
 * @property {(url: string) => Promise<unknown>} open
 * @property {(script: string) => Promise<any>} evaluate An expression, in the page.
 * @property {() => Promise<void>} close
 */

/** @returns {Promise<Browser>} */
export async function startFirefox() {
  const executablePath = process.env.FIREFOX ?? '/usr/bin/firefox-esr';
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: { width: 360, height: 640 },
  });
  const page = await browser.newPage();
  return { open: (url) => page.goto(url), evaluate: (script) => page.evaluate(script), close: () => browser.close() };
}

/** WebKit's driver can't be told to take any port, and then say which. */
async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  await once(listener.close(), 'close');
  return port;
}

/** @returns {Promise<Browser>} */
export async function startWebKit() {
  const port = await freePort();
  // A process group of its own, so that the display and the browser end with the driver.
  const driver = spawn('xvfb-run', ['--auto-servernum', 'WebKitWebDriver', '--host=127.0.0.1', `--port=${port}`], {
    detached: true,
    stdio: 'ignore',
    env: { ...process.env, WEBKIT_DISABLE_COMPOSITING_MODE: '1' },
  });
  await once(driver, 'spawn');
  const close = async () => void process.kill(-Number(driver.pid));

  /** @type {(path: string, body?: object) => Promise<any>} */
  async function call(path, body) {
    const init = {
      method: body ? 'POST' : 'GET',
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, init)).json();
    if (value?.error) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }
  try {
    await expect(() => call('/status')).toPass({ timeout: 60_000 });
    const session = `/session/${(await call('/session', { capabilities: {} })).sessionId}`;
    return {
      open: (url) => call(`${session}/url`, { url }),
      evaluate: (script) => call(`${session}/execute/sync`, { script: `return ${script}`, args: [] }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
