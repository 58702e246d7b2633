// Notifications: those that the server pushes, and an open tab's own, which phones show only through a service worker.
// Each one's tag is the address of its page, so that a room never has two.
/* global worker */

/** One at a time, because Chromium forgets a notification if they are listed while it is being shown. */
let pushesShown = Promise.resolve();

worker.addEventListener('push', (event) => {
  pushesShown = pushesShown.then(() => showPush(event.data?.json())).catch(console.warn);
  event.waitUntil(pushesShown);
});

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(showPage(event.notification.tag.split('#')[0], event.notification.data?.player));
});

const openTabs = () => worker.clients.matchAll({ type: 'window', includeUncontrolled: true });

/**
 * Safari ends a subscription whose pushes show nothing, so one that is no news is shown too, without a sound.
 * @param {Wire.PushMessage} message
 */
async function showPush({ kind, seq, player, room, challenge, title, body, language, waiting }) {
  const { scope } = worker.registration;
  const tag = room ? `${scope}r/${room}` : `${scope}lobby#${challenge}`;
  const [earlier] = await worker.registration.getNotifications({ tag });
  const isTabsOwn = earlier && !earlier.data?.kind;
  const isRepeat = isTabsOwn
    ? ['turn', 'start'].includes(kind)
    : earlier?.data.kind === kind && earlier.data.seq === seq;
  const isReading = (await openTabs()).some((tab) => tab.focused);
  const options = {
    body,
    tag,
    lang: language,
    icon: `${scope}favicon.ico`,
    data: { kind, seq, player },
    ...(isRepeat || isReading ? { silent: true } : { renotify: true }),
  };
  await worker.registration.showNotification(title, options);
  // An open page keeps the badge itself.
  if (!isReading) await worker.navigator.setAppBadge?.(waiting).catch(() => {});
}

/**
 * The page is told whom the notification was for, since another player of the device may be playing.
 * @type {(url: string, player?: string) => Promise<void>}
 */
async function showPage(url, player = '') {
  const tab = (await openTabs()).find((each) => each.url.split(/[?#]/)[0] === url);
  tab?.postMessage({ type: 'opened_for', player });
  await (tab?.focus() ?? worker.clients.openWindow(`${url}#for=${player}`));
}
