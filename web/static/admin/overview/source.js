// Each part of the overview has a request of its own, so that one which fails leaves the others standing.
import { errorText } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';

/**
 * @template Data
 * @typedef {object} Source
 * @property {Data | null} data The latest answer, which outlasts a failure.
 * @property {unknown} error Why the latest request failed, if it did.
 * @property {() => Promise<void>} refresh Asks again, and throws if that fails.
 * @property {() => Promise<void>} restart Forgets the answer, and asks again.
 */
/**
 * @typedef {object} Health
 * @property {Source<Wire.ServerStatus>} status
 * @property {Source<Wire.SiteCertificate>} certificate
 * @property {Source<Wire.BackupStatus>} backups
 * @property {Source<{ open: number }>} reports
 */

/** @type {<Data>(load: () => Promise<Data>, draw: () => void) => Source<Data>} */
export function source(load, draw) {
  let latest = 0;
  /** @type {Source<any>} */
  const state = { data: null, error: null, refresh, restart };
  async function refresh() {
    const request = ++latest;
    const outcome = await load().then(
      (data) => ({ data, error: null }),
      (error) => ({ error }),
    );
    if (request !== latest) return;
    Object.assign(state, outcome);
    draw();
    if (outcome.error) throw outcome.error;
  }
  function restart() {
    Object.assign(state, { data: null, error: null });
    draw();
    return refresh().catch(() => {});
  }
  return state;
}

/**
 * Says that a part is still loading, has failed, or is out of date.
 * @param {Source<unknown>} source
 */
export function loadingNotice({ data, error }) {
  if (error) return h('p.notice', t(data ? 'overview.stale' : 'overview.failed'), ' ', errorText(error));
  return !data && h('p.muted', t('overview.loading'));
}
