// Chromium subscribes only through Google, so these stand in for that one step. All else is real.
import { launchOptions } from '../tools/chromium.js';
import { PushService } from '../tools/push-service.js';
import { test as base, loaded } from './support.js';

function replacePushManager() {
  const asSubscription = (held) =>
    held && {
      endpoint: held.json.endpoint,
      options: { applicationServerKey: new Uint8Array(held.key).buffer },
      toJSON: () => held.json,
      unsubscribe: () => window.testPush('unsubscribe'),
    };
  PushManager.prototype.getSubscription = async () => asSubscription(await window.testPush('get'));
  PushManager.prototype.subscribe = async ({ applicationServerKey }) =>
    asSubscription(await window.testPush('subscribe', [...applicationServerKey]));
}

/**
 * Acts, and waits until a page or a worker has shown a notification. Polling won't do: Chromium forgets one if they are
 * listed while it is being shown.
 */
export async function untilShown(target, act) {
  await target.evaluate(() => {
    const { prototype } = ServiceWorkerRegistration;
    const show = prototype.showNotification;
    globalThis.shown = new Promise((resolve) => {
      prototype.showNotification = function (...details) {
        prototype.showNotification = show;
        return show.apply(this, details).then(resolve);
      };
    });
  });
  await act();
  await target.evaluate(() => globalThis.shown);
}

/** Hands a message to the page's service worker, as the browser's push service would, and waits until it is shown. */
export async function deliver(page, message) {
  const devtools = await page.context().newCDPSession(page);
  const { origin } = new URL(page.url());
  const registered = new Promise((resolve) =>
    devtools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
      const own = registrations.find(({ scopeURL, isDeleted }) => scopeURL.startsWith(origin) && !isDeleted);
      if (own) resolve(own);
    }),
  );
  await devtools.send('ServiceWorker.enable');
  const { registrationId } = await registered;
  await untilShown(page.context().serviceWorkers().at(-1), () =>
    devtools.send('ServiceWorker.deliverPushMessage', { origin, registrationId, data: JSON.stringify(message) }),
  );
  await devtools.detach();
}

/** For `prepare`, where a test needs the service worker but not its download of the whole client. */
export function skipOfflineCopy() {
  const { postMessage } = ServiceWorker.prototype;
  ServiceWorker.prototype.postMessage = function (message) {
    if (message.type !== 'keep_offline') postMessage.call(this, message);
  };
}

/** What the page's browser is showing. */
export const notifications = (page) =>
  page.evaluate(async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map(({ title, body, tag }) => ({ title, body, tag }));
  });

export const test = base.extend({
  launchOptions: [launchOptions, { scope: 'worker' }],
  serviceWorkers: 'allow',

  // eslint-disable-next-line no-empty-pattern
  pushService: async ({}, use) => {
    const service = await new PushService().start();
    await use(service);
    service.stop();
  },

  flags: ({ pushService }, use) => use(`--push-origins ${pushService.origin}`),

  /**
   * Lets a page's browser show notifications and subscribe at the test's push service, and reloads the page. It gives
   * `{ messages, subscription }`: each push that has come for this browser, decrypted, and what it now holds.
   */
  allowPush: async ({ pushService }, use) => {
    await use(async (page) => {
      const device = { messages: [], subscription: null };
      await page.context().grantPermissions(['notifications']);
      await page.context().exposeFunction('testPush', (action, key) => {
        if (action === 'unsubscribe') {
          pushService.unsubscribe(device.subscription?.json.endpoint);
          device.subscription = null;
        } else if (action === 'subscribe') {
          const receive = (message) => device.messages.push(message);
          device.subscription ??= { key, json: pushService.subscribe(Buffer.from(key).toString('base64url'), receive) };
        }
        return device.subscription;
      });
      await page.context().addInitScript(replacePushManager);
      await page.reload();
      await loaded(page);
      return device;
    });
  },
});
