// What the records of all mancalas share.
import { strings as shared } from './strings.js';

/** @typedef {import('../types.d.ts').Game<Wire.MancalaPosition>} Game */
/**
 * The strings that name a game's counters, and so differ between mancalas.
 * @typedef {Record<'board.count' | 'rule.seeds.n' | 'told.again' | 'told.again.you', import('../../lib/i18n.js').Text>} Counters
 */

/** @type {Partial<Record<Wire.Step['step'], number>>} */
const BEATS = { lift: 1, relay: 1.5, capture: 3.5, sweep: 3, round: 6 };

/** @type {Omit<Game, 'strings' | 'picture' | 'board' | 'lessons'>} */
export const mancala = {
  shape: 'wide',
  startRules: ['seeds'],
  unsaidRules: { rounds: 1 },
  hasLongMoves: true,
  marksEveryMove: true,
  scores: ({ stores }) => stores,
  beats: (step) => (step.step === 'drop' || step.step === 'ticks' ? step.holes.length : (BEATS[step.step] ?? 0)),
  narrate,
  progress: ({ round }, { rounds }, { say }) =>
    round && Number(rounds) > 1 ? say('progress', { round, rounds }) : undefined,
  movesIn: (steps) => Math.max(1, steps.filter(({ step }) => step === 'lift').length),
  editor: () => import('./editor.js'),
};

/** @type {(own: Record<import('../../lib/i18n.js').Language, import('../types.d.ts').Strings & Counters>) => Game['strings']} */
export const withSharedStrings = ({ en, fil, zh }) => ({
  en: { ...shared.en, ...en },
  fil: { ...shared.fil, ...fil },
  zh: { ...shared.zh, ...zh },
});

/** @type {(pits: number, seeds: number) => Wire.MancalaPosition} */
export const filledBoard = (pits, seeds) => ({
  pits: [Array(pits).fill(seeds), Array(pits).fill(seeds)],
  stores: [0, 0],
});

/** @type {Game['narrate']} */
function narrate(moves, steps, { say, about }) {
  const sentences = moves.map(({ seat, move }) => about('told.sow', seat, { pit: move }));
  const relays = steps.filter(({ step }) => step === 'relay').length;
  if (relays) sentences.push(say('told.relays', { count: relays }));
  // A race runs on until a hand must choose again or both have stopped.
  const raceGoesOn = steps.some(({ step }) => step === 'again');
  const lastStop = raceGoesOn ? null : steps.filter(({ step }) => step === 'stop').pop();
  for (const step of steps) {
    switch (step.step) {
      case 'capture':
      case 'sweep':
        sentences.push(about(`told.${step.step}`, step.seat, { count: step.count }));
        break;
      case 'again':
      case 'pass':
      case 'stop':
        sentences.push(step === lastStop ? say('told.race.over') : about(`told.${step.step}`, step.seat));
        break;
      case 'round': {
        sentences.push(roundResult(step, { say, about }));
        const count = step.burnt.flat().length;
        sentences.push(say(count ? 'told.round.burnt' : 'told.round', { round: step.round, count }));
      }
    }
  }
  return sentences;
}

/**
 * The score of the round that has ended. Each seat has refilled its row from its store, so it still holds that many.
 * @type {(next: { round: number, pits: number[][], stores: number[] }, narrator: import('../types.d.ts').Narrator) => string}
 */
function roundResult({ round, pits, stores }, { say, about }) {
  const scores = stores.map((store, seat) => pits[seat].reduce((sum, count) => sum + count, store));
  const values = { round: round - 1, most: Math.max(...scores), least: Math.min(...scores) };
  if (values.most === values.least) return say('told.round.tied', values);
  return about('told.round.won', scores.indexOf(values.most), values);
}
