import { stored } from '../lib/storage.js';

/** The game that two people play on this device. The server judges its moves, and stores none of it. */
export const localGame = stored(
  'local',
  /** @type {Wire.Line & { moves: Wire.SeatMove[], over?: boolean }} */ ({ game: 'kalah', moves: [] }),
);

/**
 * The moves whose steps a position shows: none while a choice is secret, and both once it isn't.
 * @type {(moves: Wire.SeatMove[], standing: Wire.Standing) => Wire.SeatMove[]}
 */
export function lastMoves(moves, { ply, steps }) {
  const count = steps.length && Math.max(1, steps.filter(({ step }) => step === 'lift').length);
  return moves.slice(ply - count, ply);
}
