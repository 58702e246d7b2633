import { href } from './paths.js';

/** The service worker, once it is active. Null where there can be none, as over plain http. */
export async function registerWorker() {
  const registration = await navigator.serviceWorker?.register(href('/worker.js')).catch(() => null);
  return registration ? navigator.serviceWorker.ready : null;
}
