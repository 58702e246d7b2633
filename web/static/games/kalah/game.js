import { filledBoard, mancala, withSharedStrings } from '../mancala/game.js';
import { strings } from './strings.js';

/** @type {import('../types.d.ts').Game<Wire.MancalaPosition>} */
export const game = {
  ...mancala,
  strings: withSharedStrings(strings),
  picture: { position: filledBoard(6, 4), light: '#dcebc8', dark: 'var(--leaf-wash)' },
  agents: { suggested: { pits: 8, seeds: 8 }, required: { capture: 'needs_opposite' } },
  board: () => import('./board.js'),
  lessons: () => import('./lessons.js'),
};
