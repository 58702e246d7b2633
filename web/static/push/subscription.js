// This browser's one push subscription, which the server is given for each player on the device.
import { ApiError, api, site } from '../lib/api.js';
import { language } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { playersHere } from '../lib/session.js';
import { settings, stored } from '../lib/storage.js';
import { registerWorker } from '../lib/worker.js';
import { failure } from './obstacle.js';

/** Where the browser's push service can't be reached, as in China, subscribing never ends. */
const SUBSCRIBE_WITHIN_MS = 15_000;
/** The server may have dropped a subscription, as when it was restored from a backup. */
const RENEW_AFTER_MS = 24 * 3600 * 1000;

/** What the server was last sent, and when. */
const lastSent = stored('pushSent', { summary: '', at: 0 });
/** Whether the subscription is one that a player who has signed out could still be reached by. */
const isSpent = stored('pushSpent', false);

let updates = Promise.resolve();

export const isOn = () => settings.notify.get() && window.Notification?.permission === 'granted';

/** Call it straight from a press, or the browser won't ask. An open tab can notify even if no push can come. */
export async function turnOn() {
  settings.notify.set((await Notification.requestPermission()) === 'granted');
  await updateSubscription();
}

export async function turnOff() {
  settings.notify.set(false);
  failure.set(null);
  await replaceSubscription();
}

/** Ends every push to this device, which needs no connection, and subscribes afresh for those who remain. */
export function replaceSubscription() {
  isSpent.set(true);
  return updateSubscription();
}

/** Brings the browser and the server in line with the setting, the players, the language and the server's key. */
export function updateSubscription() {
  // A failure here is the connection's. The next page, or the connection's return, tries again.
  updates = updates.then(update).catch((error) => console.warn(error));
  return updates;
}

const tokensHere = () =>
  playersHere()
    .flatMap(({ token }) => token ?? [])
    .sort();

async function update() {
  if (!('PushManager' in window)) return;
  if (isSpent.get()) await unsubscribe();
  // A subscription outlives cleared storage, and shows that the setting was on.
  else if (!settings.notify.get() && (await heldSubscription())) settings.notify.set(true);
  if (!isOn() || !navigator.onLine) return;
  const { push_key } = await site();
  const subscription = await inTime(subscribe(push_key)).catch(() => null);
  if (!subscription) return failure.set('unreachable');
  const body = { ...subscription.toJSON(), language };
  const tokens = tokensHere();
  const summary = JSON.stringify([body.endpoint, language, tokens.map((token) => token.slice(-8))]);
  const last = lastSent.get();
  if (last.summary !== summary || Math.abs(Date.now() - last.at) > RENEW_AFTER_MS) {
    const answers = await Promise.all(tokens.map((token) => register(body, token)));
    if (answers.includes(false)) return failure.set('refused');
    lastSent.set({ summary, at: Date.now() });
  }
  failure.set(null);
}

/** False if the server won't post to this browser's push service. @type {(body: object, token: string) => Promise<boolean>} */
const register = (body, token) =>
  api('PUT', '/me/push', { body, token, repeatable: true }).then(
    () => true,
    (error) => {
      if (!(error instanceof ApiError) || error.mayPassLater) throw error;
      // One player who is signed out or banned must not keep the others from being told.
      return error.code !== 'bad_request';
    },
  );

async function heldSubscription() {
  const registration = await navigator.serviceWorker.getRegistration(href('/'));
  return registration && inTime(registration.pushManager.getSubscription());
}

async function unsubscribe() {
  const old = await heldSubscription();
  if (old) await inTime(old.unsubscribe());
  isSpent.set(false);
  lastSent.set({ summary: '', at: 0 });
  if (settings.notify.get()) return;
  // Otherwise the server learns of it only from the push service.
  await Promise.allSettled(tokensHere().map((token) => api('DELETE', '/me/push', { token })));
}

/** @param {string} key The server's, in base64url. */
async function subscribe(key) {
  const pushManager = (await registerWorker())?.pushManager;
  const bytes = atob(key.replaceAll('-', '+').replaceAll('_', '/'));
  const applicationServerKey = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  const current = await pushManager?.getSubscription();
  const currentKey = new Uint8Array(current?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (currentKey.join() === applicationServerKey.join()) return current;
  await current?.unsubscribe();
  return pushManager?.subscribe({ userVisibleOnly: true, applicationServerKey });
}

/** @type {<T>(work: Promise<T>) => Promise<T>} */
const inTime = (work) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('The push service does not answer')), SUBSCRIBE_WITHIN_MS);
    work.then(resolve, reject);
  });
