import { fileUrl, href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { settings } from '../lib/storage.js';

/** @param {string} name */
const setIcon = (name) => document.querySelector('link[rel=icon]')?.setAttribute('href', fileUrl(`images/${name}.svg`));

/**
 * Gives a function that shows in the tab's title and icon, and by a notification, when the reader is wanted.
 * @param {AbortSignal} signal
 */
export function attention(signal) {
  let wanted = '';
  signal.addEventListener('abort', () => setIcon('icon'));
  return (/** @type {string} */ title, /** @type {string} */ call) => {
    setTitle(call ? `● ${call} · ${title}` : title);
    if (call === wanted) return;
    wanted = call;
    setIcon(call ? 'icon-turn' : 'icon');
    if (call && !document.hasFocus()) notify(call, title).catch(console.warn);
  };
}

/** @type {(title: string, body: string) => Promise<void>} */
async function notify(title, body) {
  if (!settings.notify.get() || window.Notification?.permission !== 'granted' || !navigator.serviceWorker) return;
  const url = location.href;
  await navigator.serviceWorker.register(href('/worker.js'));
  const worker = await navigator.serviceWorker.ready;
  await worker.showNotification(title, { body, tag: url, data: url, icon: fileUrl('images/icon-192.png') });
}
