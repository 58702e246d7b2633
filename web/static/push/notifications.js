// The notifications that a page shows or closes. As in worker/push.js, each one's tag is the address of its page.
import { fileUrl, href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { registerWorker } from '../lib/worker.js';

const thisPage = () => location.origin + location.pathname;

/** @param {(notification: Notification) => boolean} isDone */
export async function closeNotifications(isDone) {
  const registration = await navigator.serviceWorker?.getRegistration(href('/'));
  const shown = (await registration?.getNotifications?.()) ?? [];
  shown.filter(isDone).forEach((notification) => notification.close());
}

export const closeThisPages = () => closeNotifications(({ tag }) => tag.split('#')[0] === thisPage());

/**
 * For a room that is open but out of sight, to which the server sends no push.
 * @param {string} title Blank once the move has been made.
 * @param {string} body
 */
export async function notifyOfTurn(title, body) {
  if (!title) return closeThisPages();
  if (document.hasFocus() || window.Notification?.permission !== 'granted') return;
  const options = {
    body,
    tag: thisPage(),
    data: { player: session.get()?.player.id },
    icon: fileUrl('images/icon-192.png'),
  };
  await (await registerWorker())?.showNotification(title, options);
}
