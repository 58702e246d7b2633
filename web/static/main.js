import { syncCookie } from './lib/api.js';
import { loadStrings } from './lib/i18n.js';
import { loadPart, mountParts, startRouter } from './lib/router.js';
import { signOutNotice, tokensToRevoke } from './lib/session.js';
import { session, settings } from './lib/storage.js';
import { routes } from './routes.js';
import { buildShell, mastheadSlot } from './shell/shell.js';
import { guardSecondTaps } from './ui/second-tap.js';

/** Started once, after the first page shows. What they draw goes in the masthead. */
const SERVICES = [
  () => import('./inbox/button.js'),
  () => import('./outbox/sender.js'),
  () => import('./offline/service.js'),
];

guardSecondTaps();

const sync = () => syncCookie().catch(() => {});
const synced = sync();
session.watch(sync);
tokensToRevoke.watch(sync);
addEventListener('online', sync);

// With no session, the cookie may still say who this is.
const shell = Promise.all([loadStrings('lib/strings'), session.get() || synced]).then(buildShell);
startRouter(routes, shell).then(() => mountParts(SERVICES, mastheadSlot, undefined));

async function tellOfSignOut() {
  if (!signOutNotice.get()) return;
  const { showSignedOut } = await loadPart(() => import('./players/signed-out.js'));
  showSignedOut(await shell);
}
signOutNotice.watch(tellOfSignOut);
tellOfSignOut();

const startPush = () =>
  window.Notification?.permission === 'granted' && import('./push/background.js').catch(console.warn);
settings.notify.watch(startPush);
startPush();
