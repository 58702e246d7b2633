import { DEFAULT_GAME } from '../games/index.js';
import { stored } from '../lib/storage.js';

/** The game that two people play on this device. The server judges its moves, and stores none of it. */
export const localGame = stored(
  'local',
  /** @type {Wire.Line & { moves: Wire.SeatMove[], over?: boolean }} */ ({ game: DEFAULT_GAME, moves: [] }),
);
