import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const BINARY = process.env.MELONPIT_BINARY ?? fileURLToPath(new URL('../../target/debug/melonpit', import.meta.url));

/** The real server, on a free port of this machine, with a database of its own. */
export class Server {
  /** With the base path, if there is one. */
  url = '';
  #folder = mkdtempSync(join(tmpdir(), 'melonpit-'));
  /** @type {import('node:child_process').ChildProcess | undefined} */
  #process;
  #printed = '';

  /** @param {string[]} flags */
  constructor(flags = [], binary = BINARY) {
    this.flags = flags;
    this.binary = binary;
  }

  get database() {
    return join(this.#folder, 'melonpit.db');
  }

  /** Starts it, or starts it again on the same port and database. */
  async start() {
    const listen = this.url ? new URL(this.url).host : '127.0.0.1:0';
    const flags = ['--listen', listen, '--database', `sqlite://${this.database}`, '--log', 'error', ...this.flags];
    // A debug build would take minutes over the full tables, so only a server that limits them builds any.
    const limitsTables = flags.includes('--table-pieces') || flags.includes('--table-seeds');
    const child = (this.#process = spawn(this.binary, flags, {
      cwd: this.#folder,
      env: limitsTables ? {} : { MELONPIT_NO_TABLE_BUILDS: '1' },
      stdio: ['ignore', 'pipe', 'inherit'],
    }));
    this.#printed = '';
    child.stdout.on('data', (text) => (this.#printed += text));
    for await (const line of createInterface(child.stdout)) {
      this.url = /listening on (\S+)/.exec(line)?.[1] ?? this.url;
      if (line.includes('listening on')) return this;
    }
    throw new Error(`${this.binary} did not start`);
  }

  /** The link that makes the first administrator. It is printed in one write with the address. */
  setupLink() {
    return /^\S+\/setup#\w+$/m.exec(this.#printed)?.[0];
  }

  /** Runs a host's command on this server's database, and gives what it printed. @param {string[]} words */
  async command(...words) {
    const env = { MELONPIT_DATABASE: `sqlite://${this.database}` };
    return (await promisify(execFile)(this.binary, words, { env })).stdout;
  }

  /**
   * The session of a new account with this role, and its password. It works on a closed site too.
   * @type {(name: string, role: string) => Promise<{ session: unknown, password: string }>}
   */
  async appointed(name, role) {
    const password = (await this.command('players', 'add', name)).trim().split(' ').pop() ?? '';
    await this.command('players', 'appoint', name, role);
    return { session: await this.api('POST', '/sessions', { name, password }), password };
  }

  /** @param {NodeJS.Signals} signal */
  signal(signal) {
    this.#process?.kill(signal);
  }

  /** @param {NodeJS.Signals} signal */
  async stop(signal = 'SIGKILL') {
    if (this.#process?.kill(signal)) await once(this.#process, 'exit');
  }

  async remove() {
    await this.stop();
    rmSync(this.#folder, { recursive: true });
  }

  /**
   * Calls a route under /api/v1, and throws on a refusal.
   * @type {(method: string, path: string, body?: object, token?: string) => Promise<any>}
   */
  async api(method, path, body, token) {
    const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
    return text ? JSON.parse(text) : null;
  }
}
