import { ApiError } from '../lib/api.js';
import { addStrings, hasString, language, t } from '../lib/i18n.js';
import { loadPart } from '../lib/router.js';

/** @typedef {import('./types.d.ts').Game} Game */
/** @typedef {Record<import('../lib/i18n.js').Language, string> & { load: () => Promise<{ game: Game }> }} Entry */

/**
 * Every game, in the order shown: its name in each language, and its folder's record.
 * `npm run bundle` reads this list.
 * @type {Record<Wire.GameKind, Entry>}
 */
const ENTRIES = {
  kalah: { en: 'Kalah', fil: 'Kalah', zh: '卡拉棋', load: () => import('./kalah/game.js') },
  sungka: { en: 'Sungka', fil: 'Sungka', zh: '菲律宾播棋', load: () => import('./sungka/game.js') },
  watermelon: {
    en: 'Watermelon Chess',
    fil: 'Watermelon Chess',
    zh: '西瓜棋',
    load: () => import('./watermelon/game.js'),
  },
};

export const GAMES = /** @type {Wire.GameKind[]} */ (Object.keys(ENTRIES));
export const [DEFAULT_GAME] = GAMES;

/** @type {Map<string, Game>} */
const loaded = new Map();

/**
 * Throws unless this client has the game. The name may come from a link, or from a server that has been upgraded.
 * @param {string} name
 */
export function knownGame(name) {
  const kind = GAMES.find((each) => each === name);
  if (!kind) throw new ApiError({ code: 'unknown_game', values: { game: name } });
  return kind;
}

/**
 * What the reader calls a game. One that this client doesn't have can still be listed, by the server's name for it.
 * @param {Wire.GameKind} kind
 */
export const gameName = (kind) => ENTRIES[kind]?.[language] ?? kind;

/**
 * Fetches a game's record and its strings.
 * @param {Wire.GameKind} kind
 */
export async function loadGame(kind) {
  const { game } = await ENTRIES[knownGame(kind)].load();
  addStrings(game.strings[language], `${kind}.`);
  loaded.set(kind, game);
  return game;
}

/**
 * A move for the reader. One that is a word, such as `swap`, is translated by the loaded game that has it.
 * @param {Wire.Move} move
 */
export function moveName(move) {
  const key = GAMES.map((kind) => `${kind}.move.${move}`).find(hasString);
  return key ? t(key) : move;
}

export const loadAllGames = () => Promise.all(GAMES.map(loadGame));

/**
 * The record of a game that the page has already loaded.
 * @param {Wire.GameKind} kind
 */
export function loadedGame(kind) {
  const game = loaded.get(knownGame(kind));
  if (!game) throw new Error(`loadGame('${kind}') must come first`);
  return game;
}

/**
 * Loads a game, and makes a board for it. The page needs games/board.css.
 * @type {(kind: Wire.GameKind, options: import('./types.d.ts').BoardOptions) => Promise<import('./types.d.ts').Board>}
 */
export async function loadBoard(kind, options) {
  const game = await loadGame(kind);
  const { createBoard } = await loadPart(game.board);
  return createBoard(kind, options);
}
