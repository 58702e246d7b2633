// Cuts what a page shows out of a whole tournament.

/** @typedef {{ from: number, count: number }} Span `from` is from 0, and `count` at most 200. */
/** @typedef {{ standings?: Span, games?: Span & { round?: number | null }, chart?: Span }} Showing */
/** @typedef {Wire.Placing & { line: number, connected?: boolean }} Row `line` is from 1. */
/** @typedef {Wire.TournamentPairing & { room: string | null }} Pairing `room` is that of its latest game. */
/**
 * @typedef {object} Shown
 * @property {Showing} showing What these parts answer. Those that it leaves out are empty.
 * @property {Row[]} standings
 * @property {{ pairings: Pairing[], games: Wire.TournamentGame[], total: number }} games A span of a round's boards.
 * @property {{ rows: Row[], pairings: Pairing[], total: number }} chart A span of the standings, or of a bracket's first round.
 * @property {Record<string, { label: string, rank: number, line: number }>} entrants
 */

/** @type {<T>(all: T[], span?: Span) => T[]} */
const cut = (all, span) => (span ? all.slice(span.from, span.from + span.count) : []);
/** @param {{ round: number, board: number }} at */
const place = ({ round, board }) => `${round} ${board}`;

/** @type {(tournament: Wire.Tournament, showing: Showing) => Shown} */
export function cutShown(tournament, showing) {
  const rooms = new Map(tournament.games.map((game) => [place(game), game.id]));
  const pairings = tournament.pairings.map((pairing) => ({ ...pairing, room: rooms.get(place(pairing)) ?? null }));
  const rows = tournament.standings.map((placing, at) => ({ ...placing, line: at + 1 }));
  const boards =
    String(tournament.format) === 'arena' && !showing.games?.round
      ? [...pairings.filter(({ finished }) => !finished), ...pairings.filter(({ finished }) => finished).reverse()]
      : pairings.filter(({ round }) => round === (showing.games?.round ?? tournament.round));
  const shownBoards = cut(boards, showing.games);
  const games = shownBoards.flatMap((pairing) => tournament.games.filter((game) => place(game) === place(pairing)));
  const chartRows = tournament.format === 'knockout' ? [] : cut(rows, showing.chart);
  const { from = 0, count = 0 } = showing.chart ?? {};
  const isCharted = (/** @type {Pairing} */ { round, board, player_ids }) =>
    tournament.format === 'knockout'
      ? count > 0 && (board - 1) >> 1 >= from >> round && (board - 1) >> 1 <= (from + count - 1) >> round
      : chartRows.some(({ player }) => player_ids.includes(player.id));
  const total = tournament.format === 'knockout' ? pairings.filter(({ round }) => round === 1).length : rows.length;
  return {
    showing,
    standings: cut(rows, showing.standings),
    games: { pairings: shownBoards, games, total: showing.games ? boards.length : 0 },
    chart: { rows: chartRows, pairings: pairings.filter(isCharted), total: showing.chart ? total : 0 },
    entrants: Object.fromEntries(rows.map(({ player, label, rank, line }) => [player.id, { label, rank, line }])),
  };
}
