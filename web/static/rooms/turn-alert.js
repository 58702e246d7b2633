import { fileUrl, href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { settings } from '../lib/storage.js';

/** @param {string} name */
const setIcon = (name) => document.querySelector('link[rel=icon]')?.setAttribute('href', fileUrl(`images/${name}.svg`));

/**
 * Gives a function that shows in the tab's title and icon, and by a notification, that it is the reader's turn.
 * @param {AbortSignal} signal
 */
export function turnAlert(signal) {
  let shown = '';
  signal.addEventListener('abort', () => setIcon('icon'));
  return (/** @type {string} */ title, /** @type {string} */ alert) => {
    setTitle(alert ? `● ${alert} · ${title}` : title);
    if (alert === shown) return;
    shown = alert;
    setIcon(alert ? 'icon-turn' : 'icon');
    if (alert && !document.hasFocus()) notify(alert, title).catch(console.warn);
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
