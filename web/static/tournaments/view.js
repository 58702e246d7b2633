// A tournament's view: applying patches to it, and laying it out for the pages.

/** @typedef {Omit<Wire.Tournament, 'standings' | 'pairings' | 'games'>} Facts */
/** @typedef {Wire.Showing} Showing `from` is from 0, and `count` at most 200. */
/** @typedef {Wire.Placing & { line: number, connected?: boolean }} Row `line` is from 1. */
/** @typedef {Wire.ShownPairing} Pairing `room` is that of its latest game. */
/**
 * @typedef {object} Shown
 * @property {Showing} showing What these parts answer. Those that it leaves out are empty.
 * @property {Row[]} standings
 * @property {{ pairings: Pairing[], games: Wire.TournamentGame[], total: number }} games A span of a round's boards.
 * @property {{ rows: Row[], pairings: Pairing[], total: number }} chart A span of the standings, or of a bracket's first round.
 * @property {Record<string, { label: string, rank: number, line: number }>} entrants Everyone whom these name.
 */

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** @type {(held: object, changes: object) => void} */
function merge(held, changes) {
  for (const [key, change] of Object.entries(changes)) {
    const earlier = Reflect.get(held, key);
    if (isObject(earlier) && isObject(change)) merge(earlier, change);
    else Reflect.set(held, key, change);
  }
}

/** @type {(view: object, patch: Wire.Patch) => void} */
export function applyPatch(view, patch) {
  for (const keys of patch.remove) {
    const parent = keys.slice(0, -1).reduce((node, key) => Reflect.get(node, key), view);
    Reflect.deleteProperty(parent, keys[keys.length - 1]);
  }
  merge(view, patch.merge);
}

/** @type {(view: Wire.TournamentView, ranked: Wire.RankedRows | null | undefined) => Row[]} */
export function rowsOf({ connected }, ranked) {
  return (ranked?.numbers ?? []).map((number, at) => {
    const row = { ...ranked?.rows[number], rank: ranked?.ranks[at], line: ranked?.lines[at] };
    return /** @type {Row} */ (connected ? { ...row, connected: number in connected.numbers } : row);
  });
}

/** @type {(view: Wire.TournamentView, showing: Showing) => Shown} */
export function shownOf(view, showing) {
  const { games, chart, entrants } = view;
  const standings = rowsOf(view, view.standings);
  const rows = rowsOf(view, chart?.standings);
  const opponents = entrants.numbers.map((number, at) => {
    const { id, label } = /** @type {{ id: string, label: string }} */ (entrants.rows[number]);
    return [id, { label, rank: entrants.ranks[at], line: entrants.lines[at] }];
  });
  const listed = [...standings, ...rows].map(({ player, label, rank, line }) => [player.id, { label, rank, line }]);
  return {
    showing,
    standings,
    games: {
      pairings: games?.order.map((board) => games.pairings[board]) ?? [],
      games: games?.order.flatMap((board) => games.games[board]) ?? [],
      total: games?.total ?? 0,
    },
    chart: {
      rows,
      pairings: Object.values(chart?.pairings ?? {}).sort((a, b) => a.round - b.round || a.board - b.board),
      total: chart?.total ?? 0,
    },
    entrants: Object.fromEntries([...opponents, ...listed]),
  };
}
