// Why this browser can't be sent pushes.
import { stored } from '../lib/storage.js';

/** @typedef {'http' | 'messenger' | 'iphone' | 'browser' | 'blocked' | 'unreachable' | 'refused'} Obstacle */

/** What went wrong when this browser last tried to subscribe. */
export const failure = stored('pushFailure', /** @type {Obstacle | null} */ (null));

/** The browsers inside Facebook's apps, WeChat, QQ, LINE and Viber, and Android's WebView in any app. */
const IN_APP = /FBAN|FBAV|FB_IAB|Instagram|MicroMessenger|\bQQ\/|\bLine\/|Viber|; wv\)/;

/** @returns {Obstacle | null} */
export function obstacle() {
  const { userAgent, maxTouchPoints } = navigator;
  if (!isSecureContext) return 'http';
  if (IN_APP.test(userAgent)) return 'messenger';
  if (!('PushManager' in window && 'Notification' in window && navigator.serviceWorker)) {
    // An iPad calls itself a Macintosh.
    const isIos = /iPhone|iPad/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1);
    return isIos ? 'iphone' : 'browser';
  }
  return Notification.permission === 'denied' ? 'blocked' : failure.get();
}
