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
