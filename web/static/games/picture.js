import { h } from '../lib/dom.js';
import { loadBoard } from './index.js';

/** @type {(pits: number, seeds: number) => Wire.Position} */
const filled = (pits, seeds) => ({ pits: [Array(pits).fill(seeds), Array(pits).fill(seeds)], stores: [0, 0] });

/** @type {Record<Wire.GameKind, Wire.Position>} */
const POSITIONS = {
  kalah: filled(6, 4),
  sungka: filled(7, 7),
  watermelon: { board: '111.00000.111.0......', to_place: [0, 0] },
};

/**
 * A game's board as decoration. It needs the `board` styles, and a height.
 * @type {(game: Wire.GameKind, signal: AbortSignal) => Promise<HTMLElement>}
 */
export async function gamePicture(game, signal) {
  const board = await loadBoard(game, { picture: true, signal });
  board.show({ position: POSITIONS[game] });
  return h('span.picture', { 'aria-hidden': true }, board.element);
}
