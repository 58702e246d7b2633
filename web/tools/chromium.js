import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const WHOLE_BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

/** A name for this machine that browsers don't trust as they do localhost, like a server on a school network. */
export const PLAIN_HOST = 'school.test';

/**
 * Launches the Chromium that CHROMIUM names, or else the first of these that is on the PATH.
 * @param {string[]} names
 */
function optionsFor(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return {
    executablePath: process.env.CHROMIUM ?? paths.find((path) => existsSync(path)),
    args: ['--disable-gpu', '--disable-quic', '--no-proxy-server', `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`],
  };
}

export const launchOptions = optionsFor(WHOLE_BROWSERS);

/** The headless shell draws no window around a page, which saves a third of a test's time. It has no notifications. */
export const shellLaunchOptions = optionsFor(['chromium-headless-shell', ...WHOLE_BROWSERS]);
