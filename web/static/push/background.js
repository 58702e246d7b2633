// Runs on every page once notifications are allowed. It keeps the subscription current, and closes what has been seen.
import { keptPlayers, tokensToRevoke } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { closeNotifications, closeThisPages } from './notifications.js';
import { replaceSubscription, updateSubscription } from './subscription.js';

addEventListener('signedout', (event) => {
  const { player } = /** @type {CustomEvent<Wire.Session>} */ (event).detail;
  replaceSubscription();
  closeNotifications(({ data }) => data?.player === player.id).catch(console.warn);
});
// With no connection, the server can't hear that an account has been switched away from.
tokensToRevoke.watch(() => tokensToRevoke.get().length && replaceSubscription());
session.watch(updateSubscription);
keptPlayers.watch(updateSubscription);
addEventListener('online', updateSubscription);
updateSubscription();

const closeIfSeen = () => document.hidden || closeThisPages().catch(console.warn);
addEventListener('pagechange', closeIfSeen);
addEventListener('focus', closeIfSeen);
document.addEventListener('visibilitychange', closeIfSeen);
closeIfSeen();
