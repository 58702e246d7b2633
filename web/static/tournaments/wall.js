// The boards of the projector, live.
import { loadBoard } from '../games/index.js';
import { h } from '../lib/dom.js';
import { href } from '../lib/paths.js';
import { Socket } from '../lib/socket.js';
import { session } from '../lib/storage.js';
import { arrange, patch } from '../ui/patch.js';
import { SEATS, seatMark } from '../ui/seats.js';
import { entrantName, seatPoints } from './labels.js';
import { gamesOf, unplayedItem } from './round-games.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */
/** @typedef {import('./live-tournament.js').Pairing} Pairing */
/** @typedef {{ element: HTMLElement, update: (pairing: Pairing) => void, close: () => void }} Tile */

/**
 * A tile for each pairing that is shown, with its latest game.
 * @param {LiveTournament} live
 */
export function createWall(live) {
  const element = h('ul.wall');
  /** In their order on the screen. @type {Map<string, Tile>} */
  let tiles = new Map();
  live.signal.addEventListener('abort', () => tiles.forEach((tile) => tile.close()));
  const update = () => {
    const { shown, tournament } = live;
    const pairings = new Map(shown.games.pairings.map((pairing) => [keyOf(pairing), pairing]));
    for (const [key, tile] of tiles) if (!pairings.has(key)) tile.close();
    /** @type {(entry: [string, Pairing]) => [string, Tile]} */
    const withTile = ([key, pairing]) => {
      const game = gamesOf(shown, pairing).pop();
      const tile = tiles.get(key) ?? (game ? boardTile(live, game) : unplayedTile(live));
      tile.update(pairing);
      return [key, tile];
    };
    const entries = [...pairings].map(withTile);
    tiles = new Map(tournament.format === 'arena' ? keepPlaces([...tiles.keys()], entries) : entries);
    const elements = [...tiles.values()].map((tile) => tile.element);
    arrange(element, elements);
  };
  return { element, update };
}

/** @param {Pairing} pairing */
const keyOf = ({ room, round, board }) => room ?? `${round} ${board}`;

/**
 * An arena's games come and go one by one. A new one takes the place of one that has gone, so that the others stay put.
 * @type {(before: string[], now: [string, Tile][]) => [string, Tile][]}
 */
function keepPlaces(before, now) {
  const added = now.filter(([key]) => !before.includes(key));
  const inPlace = before.map((old) => now.find(([key]) => key === old) ?? added.shift());
  return [...inPlace.filter((entry) => entry !== undefined), ...added];
}

/** @type {(live: LiveTournament) => Tile} */
function unplayedTile(live) {
  const element = h('li.card.unplayed');
  return {
    element,
    update: (pairing) => patch(element, unplayedItem(live.shown, pairing)),
    close: () => element.remove(),
  };
}

/** Chrome delays new sockets by seconds while many are connecting, so each waits for the one before it. */
let lastConnection = Promise.resolve();

/**
 * Watches a room until its game is over.
 * @type {(id: string, onState: (state: Wire.State) => void, signal: AbortSignal) => void}
 */
function watchRoom(id, onState, signal) {
  const life = new AbortController();
  signal.addEventListener('abort', () => life.abort());
  /** @param {() => void} done */
  const connect = (done) => {
    if (signal.aborted) return done();
    signal.addEventListener('abort', done);
    const onOpen = () => {
      socket.send({ type: 'watch', token: session.get()?.token });
      done();
    };
    const onFrame = (/** @type {Wire.Frame} */ frame) => {
      if (frame.type === 'error') socket.reconnect(frame.retry_after_ms ?? 0);
      if (frame.type !== 'state') return;
      onState(frame);
      if (frame.result) life.abort();
    };
    /** @type {Socket} */
    const socket = new Socket(`/rooms/${id}/ws`, { onOpen, onFrame, onLost: done }, life.signal, { isShared: false });
  };
  lastConnection = lastConnection.then(() => new Promise(connect));
}

/** @type {(live: LiveTournament, game: Wire.TournamentGame) => Tile} */
function boardTile(live, { id, players }) {
  const life = new AbortController();
  const names = () => players.map((player) => entrantName(live.shown, player.id));
  const stage = h('div.pane', { inert: true });
  const seats = SEATS.map(() => h('span.seat'));
  const element = h('li', h('a.card', { href: href(`/r/${id}`) }, seats[1], stage, seats[0]));
  loadBoard(live.tournament.game, { signal: life.signal }).then((board) => {
    stage.append(board.element);
    const show = (/** @type {Wire.State} */ { position, last, to_move }) => {
      board.show({ position, last, near: 0, names: names() });
      for (const seat of SEATS) seats[seat].classList.toggle('to-move', to_move.includes(seat));
    };
    watchRoom(id, show, life.signal);
  }, console.warn);
  const update = () => {
    const result = live.shown.games.games.find((game) => game.id === id)?.result;
    names().forEach((name, seat) => {
      const score = result && h('strong.tally', seatPoints(live.tournament.format, result, seat));
      patch(seats[seat], seatMark(seat), h('bdi', name), score);
    });
  };
  const close = () => {
    life.abort();
    element.remove();
  };
  return { element, update, close };
}
