import { syncCookie } from './lib/api.js';
import { loadStrings } from './lib/i18n.js';
import { isOutsider } from './lib/members.js';
import { sitePath } from './lib/paths.js';
import { loadPart, mountParts, navigate, startRouter } from './lib/router.js';
import { signOutNotice, tokensToRevoke } from './lib/session.js';
import { session, settings, storedMap } from './lib/storage.js';
import { startSending } from './outbox/sender.js';
import { routes } from './routes.js';
import { buildShell, mastheadSlot } from './shell/shell.js';
import { guardSecondTaps } from './ui/second-tap.js';

/** Started once, after the first page shows. What they draw goes in the masthead. */
const SERVICES = [() => import('./inbox/button.js'), () => import('./offline/service.js')];

/** On a closed site, an outsider gets one page in place of all but these. */
const OPEN_PAGES = ['/join', '/signin', '/card', '/setup', '/about'];
const outsiderPage = () =>
  isOutsider() &&
  !OPEN_PAGES.includes(sitePath(location.pathname) ?? '') &&
  (() => import('./members/outsider-page.js'));

const { classList } = document.documentElement;
function followMembership() {
  const wasOutsider = classList.contains('outsider');
  classList.toggle('outsider', isOutsider());
  if (!wasOutsider && outsiderPage()) navigate(location.href, { replace: true });
}
classList.toggle('outsider', isOutsider());
session.watch(followMembership);
addEventListener('shutout', followMembership);

guardSecondTaps();

const sync = () => syncCookie().catch(() => {});
const synced = sync();
session.watch(sync);
tokensToRevoke.watch(sync);
addEventListener('online', sync);

// With no session, the cookie may still say who this is.
const shell = Promise.all([loadStrings('lib/strings'), session.get() || synced]).then(buildShell);
startRouter(routes, shell, outsiderPage).then(() => mountParts(SERVICES, mastheadSlot, undefined));
shell.then(startSending);
if (storedMap('practice').ids().length) import('./outbox/practice-sender.js').catch(console.warn);

async function tellOfSignOut() {
  if (!signOutNotice.get()) return;
  const { showSignedOut } = await loadPart(() => import('./players/signed-out.js'));
  showSignedOut(await shell);
}
signOutNotice.watch(tellOfSignOut);
tellOfSignOut();

/** @param {string | null} player Whom the notification that opened this page was for. */
async function offerSwitchTo(player) {
  await shell;
  if (!player || player === session.get()?.player.id) return;
  (await loadPart(() => import('./players/find-seat.js'))).offerSwitch(player);
}
navigator.serviceWorker?.addEventListener(
  'message',
  ({ data }) => data.type === 'opened_for' && offerSwitchTo(data.player),
);
offerSwitchTo(new URLSearchParams(location.hash.slice(1)).get('for'));

const startPush = () =>
  window.Notification?.permission === 'granted' && import('./push/background.js').catch(console.warn);
settings.notify.watch(startPush);
startPush();
