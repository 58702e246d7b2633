import { ApiError } from '../lib/api.js';
import { navigate } from '../lib/router.js';

const LOST_ACCESS = ['not_found', 'forbidden', 'unauthorized'];

/**
 * Calls `refresh` every so often while the page is in view, one call at a time. After a failure the page stays as it
 * was until the next.
 * @type {(refresh: () => Promise<unknown>, everyMs: number, signal: AbortSignal) => void}
 */
export function poll(refresh, everyMs, signal) {
  if (signal.aborted) return;
  let isBusy = false;
  const run = async () => {
    if (isBusy || document.hidden) return;
    isBusy = true;
    await refresh().catch(() => {});
    isBusy = false;
  };
  const timer = setInterval(run, everyMs);
  signal.addEventListener('abort', () => clearInterval(timer));
  document.addEventListener('visibilitychange', run, { signal });
  addEventListener('online', run, { signal });
}

/**
 * `poll`, for a page's own subject. If that has been deleted, or is no longer the reader's, the page is loaded again
 * and says so.
 * @type {typeof poll}
 */
export function pollPage(refresh, everyMs, signal) {
  /** @param {unknown} error */
  const reloadIfLost = async (error) => {
    if (error instanceof ApiError && LOST_ACCESS.includes(error.code)) await navigate(location.href, { replace: true });
  };
  poll(() => refresh().catch(reloadIfLost), everyMs, signal);
}
