// A push service on this machine, for tests. It checks each request as a real one would (RFC 8292), and decrypts it as
// its browser would (RFC 8291). Start the server with `--push-origins` and this service's `origin`.
import assert from 'node:assert/strict';
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, randomUUID, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const TAG_BYTES = 16;

/**
 * @typedef {object} Subscription
 * @property {string} endpoint
 * @property {string} serverKey The `applicationServerKey`, in base64url.
 * @property {import('node:crypto').ECDH} keys
 * @property {Buffer} auth
 * @property {(message: object) => unknown} receive
 */

/** @type {(header: string, serverKey: string, audience: string) => void} */
function checkVapid(header, serverKey, audience) {
  const [, signed, claims, signature, given] = /^vapid t=([\w-]+\.([\w-]+))\.([\w-]+), k=([\w-]+)$/.exec(header) ?? [];
  assert.equal(given, serverKey);
  const point = Buffer.from(serverKey, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  assert(
    verify('sha256', Buffer.from(signed), { key, dsaEncoding: 'ieee-p1363' }, Buffer.from(signature, 'base64url')),
  );
  const { aud, exp, sub } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const secondsLeft = exp - Date.now() / 1000;
  assert(aud === audience && secondsLeft > 0 && secondsLeft <= 24 * 3600 && /^(https|mailto):/.test(sub));
}

/** @type {(body: Buffer, subscription: Subscription) => object} */
function decrypt(body, { keys, auth }) {
  const salt = body.subarray(0, 16);
  const headerEnd = 21 + body[20];
  const senderKey = body.subarray(21, headerEnd);
  assert(body.length - headerEnd <= body.readUInt32BE(16), 'a push is one record');
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), keys.getPublicKey(), senderKey]);
  const secret = Buffer.from(hkdfSync('sha256', keys.computeSecret(senderKey), auth, info, 32));
  /** @type {(name: string, length: number) => Buffer} */
  const derive = (name, length) => Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${name}\0`, length));
  const decipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12));
  decipher.setAuthTag(body.subarray(-TAG_BYTES));
  const padded = Buffer.concat([decipher.update(body.subarray(headerEnd, -TAG_BYTES)), decipher.final()]);
  return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
}

export class PushService {
  origin = '';
  /** By endpoint. @type {Map<string, Subscription>} */
  #subscriptions = new Map();
  #http = createServer(async (request, response) => {
    const subscription = this.#subscriptions.get(this.origin + request.url);
    const body = await buffer(request);
    response.writeHead(subscription ? 201 : 410).end();
    if (!subscription) return;
    assert(request.headers['content-encoding'] === 'aes128gcm' && Number(request.headers.ttl) > 0);
    checkVapid(request.headers.authorization ?? '', subscription.serverKey, this.origin);
    await subscription.receive(decrypt(body, subscription));
  });

  async start() {
    await once(this.#http.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#http.address()).port}`;
    return this;
  }

  stop() {
    this.#http.close().closeAllConnections();
  }

  /**
   * Gives what a browser's `PushSubscription.toJSON()` would.
   * @param {string} serverKey
   * @param {Subscription['receive']} receive Called with each push's message.
   */
  subscribe(serverKey, receive) {
    const endpoint = `${this.origin}/${randomUUID()}`;
    const keys = createECDH('prime256v1');
    const p256dh = keys.generateKeys('base64url');
    const auth = randomBytes(16);
    this.#subscriptions.set(endpoint, { endpoint, serverKey, keys, auth, receive });
    return { endpoint, expirationTime: null, keys: { p256dh, auth: auth.toString('base64url') } };
  }

  /** @param {string} endpoint */
  unsubscribe(endpoint) {
    this.#subscriptions.delete(endpoint);
  }
}
