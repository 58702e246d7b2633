// Everything that a feature plugs into. Nothing here is loaded until it is needed.

/**
 * The pages, by path. The server reads these lines too, to tell a page from a wrong address and to
 * preload its modules, so keep each on one line.
 * @type {Record<string, () => Promise<import('./lib/router.js').Page>>}
 */
export const routes = {
  '/': () => import('./pages/home.js'),
  '/r/:id': () => import('./pages/room.js'),
  '/local': () => import('./pages/local.js'),
  '/history': () => import('./pages/history.js'),
  '/m/:id': () => import('./pages/replay.js'),
  '/learn': () => import('./pages/learn.js'),
  '/learn/:game': () => import('./pages/learn.js'),
  '/lobby': () => import('./pages/lobby.js'),
  '/leaderboard': () => import('./pages/leaderboard.js'),
  '/p/:id': () => import('./pages/profile.js'),
  '/account': () => import('./pages/account.js'),
  '/analysis': () => import('./pages/analysis.js'),
  '/puzzles': () => import('./pages/puzzles.js'),
  '/puzzles/:game': () => import('./pages/puzzles.js'),
  '/puzzles/:game/:id': () => import('./pages/puzzles.js'),
  '/signin': () => import('./pages/signin.js'),
  '/tournaments': () => import('./pages/tournaments.js'),
  '/tournaments/new': () => import('./pages/new-tournament.js'),
  '/t/:id': () => import('./pages/tournament.js'),
  '/t/:id/boards': () => import('./pages/boards.js'),
  '/t/:id/cards': () => import('./pages/cards.js'),
  '/card': () => import('./pages/card.js'),
  '/agents': () => import('./pages/agents.js'),
};

/** The links at the top of every page. Their labels are in strings/common. */
export const navigation = [
  { path: '/', label: 'nav.play' },
  { path: '/lobby', label: 'nav.lobby' },
  { path: '/tournaments', label: 'nav.tournaments' },
  { path: '/learn', label: 'nav.learn' },
  { path: '/puzzles', label: 'nav.puzzles' },
  { path: '/analysis', label: 'nav.analysis' },
  { path: '/history', label: 'nav.history' },
  { path: '/leaderboard', label: 'nav.leaderboard' },
];

/**
 * @template Context
 * @typedef {() => Promise<import('./lib/router.js').Part<Context>>} Plugin
 */

/** @type {Plugin<{ room: Partial<Wire.NewRoom> }>[]} Fields of an invitation. What they set on `room` overrides the form. */
export const invitationFields = [() => import('./players/rated-field.js')];

/** @type {Plugin<{ signal: AbortSignal }>[]} Cards on the home page, under the player's own games. */
export const homeSections = [() => import('./tournament/home.js')];

/** @type {Plugin<import('./pages/room.js').RoomContext>[]} Cards beside a room's board, under the moves. */
export const roomPanels = [() => import('./tournament/panel.js'), () => import('./players/panel.js')];

/** @type {Plugin<void>[]} Started once, after the first page shows. What they draw stands in the masthead. */
export const services = [() => import('./players/events.js')];
