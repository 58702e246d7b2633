import { filledBoard, mancala, withSharedStrings } from '../mancala/game.js';
import { strings } from './strings.js';

/** @type {import('../types.d.ts').Game<Wire.MancalaPosition>} */
export const game = {
  ...mancala,
  strings: withSharedStrings(strings),
  lessonAspectRatio: 2.4,
  picture: { position: filledBoard(7, 7), light: '#f8e2a6', dark: '#4a3d18' },
  startRules: [...mancala.startRules, 'opening'],
  startsWithRace: ({ opening }) => opening !== 'alternate',
  board: () => import('./board.js'),
  lessons: () => import('./lessons.js'),
};
