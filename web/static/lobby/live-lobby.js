import { ApiError } from '../lib/api.js';
import { Socket } from '../lib/socket.js';
import { session } from '../lib/storage.js';

const ATTEMPTS = 4;

/** @param {Wire.Pool} pool */
const poolKey = ({ game, clock, rated, fair_start }) => JSON.stringify([game, clock, rated, fair_start]);

/** @type {(lobby: Wire.LobbyView, changes: Wire.LobbyChanges) => Wire.LobbyView} */
function withChanges(lobby, { games, closed, pools }) {
  const gamesById = new Map([...lobby.games, ...games].map((game) => [game.room.id, game]));
  for (const id of closed) gamesById.delete(id);
  const poolsByKey = new Map([...lobby.pools, ...pools].map((pool) => [poolKey(pool), pool]));
  return {
    games: [...gamesById.values()].sort((a, b) => (a.room.id < b.room.id ? 1 : -1)),
    pools: [...poolsByKey.values()].filter(({ waiting }) => waiting > 0),
  };
}

/**
 * Calls the listener with the lobby, and again after each change. It resolves after the first call.
 * @type {(listener: (lobby: Wire.LobbyView) => void, signal: AbortSignal) => Promise<void>}
 */
export function watchLobby(listener, signal) {
  return new Promise((resolve, reject) => {
    /** @type {Wire.LobbyView} */
    let lobby = { games: [], pools: [] };
    let failures = 0;
    /** @param {Wire.Notice} frame */
    const onFrame = (frame) => {
      if (frame.type === 'lobby') lobby = frame;
      else if (frame.type === 'lobby_changes') lobby = withChanges(lobby, frame);
      else return;
      listener(lobby);
      resolve();
    };
    const onLost = () => {
      if (++failures >= ATTEMPTS || !navigator.onLine) reject(new ApiError({ code: 'offline' }));
    };
    const onOpen = () => void socket.send({ type: 'watch_lobby', token: session.get()?.token, changes: true });
    const socket = new Socket('/events/ws', { onOpen, onFrame, onLost }, signal);
    signal.addEventListener('abort', () => reject(new DOMException('The reader has left', 'AbortError')));
  });
}
