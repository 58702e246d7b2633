import { loadedGame } from '../games/index.js';
import { hasString, t } from '../lib/i18n.js';
import { shorten } from '../ui/seats.js';

/**
 * Who is at the table. `me` is the seat that is addressed as "you".
 * @typedef {{ game: Wire.GameKind, names: string[], me?: Wire.Seat | null }} Players
 */

/** @type {(players: Players) => import('../games/types.d.ts').Narrator} */
export function narrator({ game, names, me }) {
  /** @type {import('../games/types.d.ts').Narrator['say']} */
  const say = (key, values) => t(stringKey(game, key) ?? key, values);
  return {
    say,
    about: (key, seat, values) => say(seat === me ? `${key}.you` : key, { name: shorten(names[seat]), ...values }),
  };
}

/**
 * The game's own string for a key, or else the table's.
 * @type {(game: Wire.GameKind, key: string) => string | undefined}
 */
const stringKey = (game, key) => [`${game}.${key}`, key].find(hasString);

/**
 * What some moves did, as sentences.
 * @type {(players: Players, moves: Wire.SeatMove[], steps: Wire.Step[]) => string[]}
 */
export const narrate = (players, moves, steps) => loadedGame(players.game).narrate(moves, steps, narrator(players));

/**
 * Whose turn it is.
 * @type {(players: Players, toMove: Wire.Seat[], position: Wire.Position, legal?: Wire.Move[][]) => string}
 */
export function turnText(players, toMove, position, legal) {
  const mine = players.me != null && toMove.includes(players.me);
  if (toMove.length > 1) return t(mine ? 'turn.race.you' : 'turn.race');
  const words = narrator(players);
  const [seat] = toMove;
  return loadedGame(players.game).turnText?.(position, seat, words, legal?.[seat] ?? []) ?? words.about('turn', seat);
}

/**
 * Who won, and why.
 * @type {(players: Players, result: Wire.Outcome, position: Wire.Position) => [string, string]}
 */
export function resultText(players, { winner, reason }, position) {
  if (reason === 'aborted') return [t('result.aborted'), t('reason.aborted')];
  const { game, names, me } = players;
  const loser = winner === null ? null : 1 - winner;
  const scores = loadedGame(game).scores(position);
  const values = {
    name: loser === null ? '' : shorten(names[loser]),
    most: Math.max(...scores),
    least: Math.min(...scores),
  };
  const toLoser = loser !== null && loser === me ? stringKey(game, `reason.${reason}.you`) : undefined;
  const key = toLoser ?? stringKey(game, `reason.${reason}`);
  return [
    winner === null ? t('result.draw') : narrator(players).about('result.win', winner),
    key ? t(key, values) : '',
  ];
}

/**
 * Cuts a long narration to its last two sentences, which fit a phone.
 * @param {string[]} sentences
 */
export const briefly = (sentences) => sentences.slice(sentences.join('').length > 80 ? -2 : 0).join(' ');
