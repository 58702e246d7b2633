import { filledBoard, mancala, withSharedStrings } from '../mancala/game.js';
import { strings } from './strings.js';

const SWAP_BEATS = 6;

/** @type {import('../types.d.ts').Game<Wire.MancalaPosition>} */
export const game = {
  ...mancala,
  strings: withSharedStrings(strings),
  unsaidRules: { swap: 'off' },
  beats: (step) => (step.step === 'swap' ? SWAP_BEATS : mancala.beats(step)),
  narrate(moves, steps, narrator) {
    const swap = moves.find(({ move }) => move === 'swap');
    if (!swap) return mancala.narrate(moves, steps, narrator);
    // There are no steps while it is being animated.
    return [narrator.about('told.swap', swap.seat), ...steps.map(() => narrator.say('told.swapped'))];
  },
  turnText: (_, seat, { about }, legal) => (legal.includes('swap') ? about('turn.swap', seat) : undefined),
  picture: { position: filledBoard(6, 4), light: '#dcebc8', dark: 'var(--leaf-wash)' },
  agents: { suggested: { pits: 8, seeds: 8 }, required: { capture: 'needs_opposite' } },
  fairStartRules: { pits: 6, seeds: 4, swap: 'off' },
  board: () => import('./board.js'),
  lessons: () => import('./lessons.js'),
};
