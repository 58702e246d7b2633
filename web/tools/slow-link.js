// A slow link in front of a server on this machine. Chromium's own emulation adds no round trip to opening a connection,
// to a WebSocket's frames or to a service worker's fetches.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const PACKET_BYTES = 1460;

/** @typedef {{ bytesPerMs: number, roundTripMs: number }} Speed */
/** @typedef {import('node:net').Socket} Socket */

/** One direction of the link. Its connections take turns, a packet at a time. */
class Direction {
  /** By where they go. Null stands for the end of the stream. @type {Map<Socket, (Buffer | null)[]>} */
  #queues = new Map();
  #isSending = false;
  /** Each packet, with when it arrived, by Date.now. @type {{ at: number, packet: Buffer }[]} */
  delivered = [];

  /** @param {{ speed: Speed }} link */
  constructor(link) {
    this.link = link;
  }

  /** @type {(from: Socket, to: Socket) => void} */
  carry(from, to) {
    from.on('data', (data) => {
      for (let at = 0; at < data.length; at += PACKET_BYTES) this.#add(to, data.subarray(at, at + PACKET_BYTES));
    });
    from.on('close', () => this.#add(to, null));
  }

  /** @type {(to: Socket, packet: Buffer | null) => void} */
  #add(to, packet) {
    this.#queues.set(to, [...(this.#queues.get(to) ?? []), packet]);
    if (!this.#isSending) this.#send();
  }

  async #send() {
    this.#isSending = true;
    let freeAt = performance.now();
    // A queue that is set again goes to the end of this loop.
    for (const [to, [packet, ...rest]] of this.#queues) {
      this.#queues.delete(to);
      if (rest.length) this.#queues.set(to, rest);
      freeAt += (packet?.length ?? 0) / this.link.speed.bytesPerMs;
      await sleep(freeAt - performance.now());
      setTimeout(() => this.#deliver(to, packet), this.link.speed.roundTripMs / 2);
    }
    this.#isSending = false;
  }

  /** @type {(to: Socket, packet: Buffer | null) => void} */
  #deliver(to, packet) {
    if (!to.writable) return;
    if (!packet) return void to.end();
    this.delivered.push({ at: Date.now(), packet });
    to.write(packet);
  }
}

/** A TCP proxy on loopback. Each connection costs a round trip to open. Nothing is lost, and there is no slow start. */
export class SlowLink {
  url = '';
  up = new Direction(this);
  down = new Direction(this);
  /** @type {Set<Socket>} */
  #sockets = new Set();
  #listener = createServer({ noDelay: true }, (browser) => this.#accept(browser));

  /**
   * @param {string} serverUrl
   * @param {Speed} speed
   */
  constructor(serverUrl, speed) {
    this.serverPort = Number(new URL(serverUrl).port);
    this.speed = speed;
  }

  async start() {
    await once(this.#listener.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#listener.address()).port}`;
    return this;
  }

  /** @param {Socket} browser */
  async #accept(browser) {
    const server = connect({ host: '127.0.0.1', port: this.serverPort, noDelay: true });
    // Either end may reset its connection, and `close` follows.
    for (const socket of [browser, server]) this.#sockets.add(socket.on('error', () => {}));
    this.down.carry(server, browser);
    await sleep(this.speed.roundTripMs);
    this.up.carry(browser, server);
  }

  /** Closes every connection, as time would, and forgets what was carried. */
  reset() {
    this.#sockets.forEach((socket) => socket.destroy());
    this.#sockets.clear();
    this.up.delivered = [];
    this.down.delivered = [];
  }

  stop() {
    this.reset();
    this.#listener.close();
  }
}
