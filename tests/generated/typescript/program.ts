// Uses a new server through the types that openapi-typescript generates, and openapi-fetch.
//
// Usage: node out/program.js API SETUP_SECRET CLASS_LIST
import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import createClient, { type Client } from 'openapi-fetch';
import WebSocket from 'ws';
import type { components, paths } from './melonpit.js';

type Schemas = components['schemas'];
type Api = Client<paths>;

const [baseUrl, secret, classList] = process.argv.slice(2);
const PASSWORD = 'correct horse battery';
const stranger = createClient<paths>({ baseUrl });

function clientOf(token: string): Api {
  return createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${token}` } });
}

async function ok<T>(call: Promise<{ data?: T; error?: Schemas['HttpProblem'] }>): Promise<T> {
  const { data, error } = await call;
  assert(data !== undefined, error?.detail);
  return data;
}

/** openapi-fetch would send any body as JSON. */
function upload(file: BodyInit) {
  return { body: '', bodySerializer: () => file, headers: { 'content-type': 'application/octet-stream' } };
}

/** What a later server might send in place of this text. */
function fromTheFuture(text: string): string {
  return text
    .replaceAll('"kalah"', '"oware"')
    .replaceAll('"reason":"score"', '"reason":"earthquake"')
    .replaceAll('"step":"drop"', '"step":"spin"')
    .replaceAll('"type":"presence"', '"type":"confetti"');
}

/** Plays to the end, and says what it has met. */
async function play(room: string, token: string, alter = (text: string) => text) {
  const socket = new WebSocket(`${baseUrl.replace('http', 'ws')}/rooms/${room}/ws`);
  const messages = on(socket, 'message', { close: ['close'] });
  const send = (command: Schemas['Command']) => socket.send(JSON.stringify(command));
  const met = { game: '', lifted: 0, steps: new Set<string>(), otherFrames: new Set<string>() };
  await once(socket, 'open');
  send({ type: 'join', token });
  for await (const [message] of messages) {
    const frame: Schemas['ReceivedFrame']['frame'] = JSON.parse(alter(String(message)));
    switch (frame.type) {
      case 'joined':
        assert.equal(frame.seat, 0);
        met.game = frame.setup.game;
        break;
      case 'state':
        for (const step of frame.steps) {
          met.steps.add(step.step);
          if (step.step === 'lift') met.lifted += step.count;
        }
        if (frame.result) {
          socket.close();
          return { ...met, result: frame.result, ply: frame.ply };
        }
        if (frame.to_move.includes(0)) send({ type: 'move', turn: frame.turn, move: frame.legal[0][0] });
        break;
      case 'error':
        throw new Error(frame.detail);
      default:
        met.otherFrames.add(frame.type);
    }
  }
  throw new Error('the socket closed');
}

async function openRoom(api: Api, key: string): Promise<string> {
  const body: Schemas['NewRoom'] = { game: 'kalah', rules: { pits: 3, seeds: 3 }, seat: 0, bot: 1, public: true };
  return (await ok(api.POST('/rooms', { body, params: { header: { 'Idempotency-Key': key } } }))).id;
}

async function playsAGame(api: Api, token: string): Promise<string> {
  const id = await openRoom(api, 'first');
  assert.equal(await openRoom(api, 'first'), id);
  const { result, ply, lifted } = await play(id, token);
  assert(lifted > 0);

  const match = await ok(stranger.GET('/matches/{id}', { params: { path: { id } } }));
  assert.deepEqual([match.result, match.moves.length, match.clock], [result, ply, null]);
  const { error } = await stranger.GET('/me');
  assert.deepEqual([error?.status, error?.code], [401, 'unauthorized']);
  // @ts-expect-error A request takes only the known games.
  const refused = await api.POST('/rooms', { body: { game: 'oware' } });
  assert.equal(refused.error?.code, 'bad_request');
  return id;
}

async function exportsAndImports(api: Api, id: string) {
  const lines = await ok(api.GET('/matches/export', { params: { query: { game: 'kalah' } }, parseAs: 'text' }));
  const exported: Schemas['Match'] = JSON.parse(lines);
  assert.equal(exported.id, id);
  const record = await ok(stranger.GET('/matches/{id}/record', { params: { path: { id } }, parseAs: 'text' }));

  const other = clientOf((await ok(stranger.POST('/guests', { body: {} }))).token);
  assert.equal((await ok(other.POST('/imports', upload(lines)))).added, 1);
  const imported = await ok(api.POST('/matches/import', upload(record)));
  assert('moves' in imported);
  assert.deepEqual(imported.moves, exported.moves);
}

async function readsAClassList(api: Api) {
  const { names } = await ok(
    stranger.POST('/class-lists', upload(new Blob([new Uint8Array(await readFile(classList))]))),
  );
  assert(names.length > 1);
  const { id } = await ok(api.POST('/classes', { body: { name: '7B', names } }));
  const sheet = await ok(api.GET('/classes/{id}/progress.csv', { params: { path: { id } }, parseAs: 'text' }));
  assert(names.every((name) => sheet.includes(name)));
}

async function downloadsABackupAndAPicture(api: Api, id: string) {
  const params = { path: { name: 'new' } };
  const { response } = await api.POST('/admin/backups/{name}/permit', { params, body: { password: PASSWORD } });
  // Node's fetch keeps no cookies.
  const headers = { cookie: response.headers.getSetCookie()[0].split(';')[0] };
  const backup = await ok(api.GET('/admin/backups/{name}', { params, headers, parseAs: 'blob' }));
  assert.equal(await backup.slice(0, 6).text(), 'SQLite');
  const picture = await ok(stranger.GET('/matches/{id}/picture.png', { params: { path: { id } }, parseAs: 'blob' }));
  assert.equal(await picture.slice(1, 4).text(), 'PNG');
}

async function followsTheFeed(api: Api, id: string) {
  const { token } = await ok(api.POST('/me/tokens', { body: { name: 'Results', scope: 'read' } }));
  const after = (cursor?: string) => ok(clientOf(token).GET('/matches/feed', { params: { query: { cursor } } }));
  let page = await after();
  while (page.matches.length === 0) page = await after(page.next);
  assert.equal(page.matches[0].id, id);
}

async function survivesALaterServer(api: Api, token: string) {
  const id = await openRoom(api, 'second');
  const { game, result, steps, otherFrames } = await play(id, token, fromTheFuture);
  assert.deepEqual([game, result.reason], ['oware', 'earthquake']);
  assert(steps.has('spin') && otherFrames.has('confetti'));

  const later = clientOf(token);
  later.use({ onResponse: async ({ response }) => new Response(fromTheFuture(await response.text())) });
  const match = await ok(later.GET('/matches/{id}', { params: { path: { id } } }));
  // This compiles only while both sets are open.
  assert(match.game === 'oware' && match.result?.reason === 'earthquake');
}

const { token } = await ok(stranger.POST('/administrators', { body: { secret, name: 'Ana', password: PASSWORD } }));
const api = clientOf(token);
const id = await playsAGame(api, token);
await followsTheFeed(api, id);
await exportsAndImports(api, id);
await readsAClassList(api);
await downloadsABackupAndAPicture(api, id);
await survivesALaterServer(api, token);
console.log('The TypeScript client works.');
