import { strings } from './strings.js';

/** @typedef {import('../types.d.ts').Game<Wire.WatermelonPosition>} Game */

/** @type {Partial<Record<Wire.Step['step'], number>>} */
const BEATS = { place: 1, slide: 1.4, remove: 3 };

/** @type {Game} */
export const game = {
  strings,
  shape: 'square',
  picture: {
    position: { board: '111.00000.111.0......', to_place: [0, 0] },
    light: '#fbd5cb',
    dark: 'var(--flesh-wash)',
  },
  startRules: ['setup'],
  hasLongMoves: false,
  marksEveryMove: false,
  scores: ({ board, to_place }) => to_place.map((inHand, seat) => board.split(String(seat)).length - 1 + inHand),
  beats: ({ step }) => BEATS[step] ?? 0,
  narrate,
  turnText: ({ to_place }, seat, { about }) => (to_place[seat] ? about('turn.place', seat) : undefined),
  seatNote: ({ to_place }, seat, { say }) =>
    to_place[seat] ? say('table.toPlace', { count: to_place[seat] }) : undefined,
  board: () => import('./board.js'),
  editor: () => import('./editor.js'),
  lessons: () => import('./lessons.js'),
};

/** @type {Game['narrate']} */
function narrate(moves, steps, { about }) {
  const sentences = moves.map(({ seat, move }) =>
    about(move.length > 1 ? 'told.slide' : 'told.place', seat, { from: move[0], to: move.slice(-1) }),
  );
  for (const step of steps) {
    if (step.step === 'pass') sentences.push(about('told.pass', step.seat));
    if (step.step !== 'remove') continue;
    // The step's seat is the one that lost the pieces.
    const points = [...step.points];
    sentences.push(about('told.remove', 1 - step.seat, { count: points.length, points: points.join(', ') }));
  }
  return sentences;
}
