// The service worker. It is a classic script, as older browsers need, so its parts share one scope.
/* exported worker */
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

importScripts('worker/offline.js', 'worker/push.js');
