// A tournament for a projector: the round's boards, live, beside the standings.
import { loadBoard, loadGame } from '../games/index.js';
import { setShownGame } from '../inbox/next-board.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, setTitle } from '../lib/router.js';
import { Socket } from '../lib/socket.js';
import { button } from '../ui/controls.js';
import { seatMark } from '../ui/seats.js';
import { shareBox } from '../ui/share.js';
import { entrantNames, progressLine, seatPoints } from './labels.js';
import { LiveTournament } from './live-tournament.js';
import { standingsTable } from './standings.js';

export const strings = ['setup/strings', 'inbox/strings', 'table/strings', 'tournaments/strings'];
export const styles = ['games/board.css', 'tournaments/tournaments.css'];

/** Each takes a socket, and more could not be read from the back of a room. */
const MAX_BOARDS = 30;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const live = await LiveTournament.start(params.id, signal);
  const { id, name } = live.tournament;
  setTitle(name);
  const { shape } = await loadGame(live.tournament.game);
  const organiser = live.isOrganiser ? await loadPart(() => import('./organiser.js')) : null;
  const start = h('div.slot');
  const wall = h('ul.wall');
  const standings = h('div.card');
  /** @type {Map<string, ReturnType<typeof liveBoard>>} */
  const boards = new Map();
  signal.addEventListener('abort', () => boards.forEach((board) => board.close()));
  live.watch(() => {
    const { tournament } = live;
    setShownGame(live.myGame, signal);
    refill(start, [tournament.round, live.canStartRound], () => organiser?.startButton(live));
    refill(standings, tournament.version, () => standingsTable(tournament, { brief: true }));
    if (!tournament.round)
      return refill(wall, 'invitation', () => h('li.card', shareBox(tournament.closed ? '/card' : `/t/${id}`)));
    const games = shownGames(tournament);
    const names = entrantNames(tournament);
    for (const [room, board] of boards) {
      if (games.some((game) => game.id === room)) continue;
      board.close();
      boards.delete(room);
    }
    const elements = games.map((game) => {
      const board = boards.get(game.id) ?? liveBoard(tournament.game, game, names);
      boards.set(game.id, board);
      board.scores.forEach((score, seat) => fill(score, game.result && seatPoints(game.result, seat)));
      return board.element;
    });
    refill(wall, [...boards.keys()], () => elements);
    // Fewer wide boards fit side by side.
    wall.style.setProperty('--columns', String(Math.ceil(Math.sqrt(games.length * (shape === 'square' ? 1.4 : 0.75)))));
  });
  const page = h('div.projector', { 'data-stays': live.isOrganiser });
  const enlarge =
    document.fullscreenEnabled && button(t('boards.full'), () => page.requestFullscreen(), { kind: 'quiet' });
  fill(
    page,
    h(
      'header.row.spread',
      h('h1', h('a', { href: href(`/t/${id}`) }, h('bdi', name))),
      progressLine(live),
      h('div.row', start, enlarge),
    ),
    wall,
    standings,
  );
  return page;
}

/**
 * The latest game on each of the round's boards. If there are too many, those in progress come first.
 * @param {Wire.Tournament} tournament
 */
function shownGames({ games }) {
  const round = games.at(-1)?.round;
  const latest = [...new Map(games.filter((game) => game.round === round).map((game) => [game.board, game])).values()];
  const shown = latest.sort((a, b) => Number(Boolean(a.result)) - Number(Boolean(b.result))).slice(0, MAX_BOARDS);
  return shown.sort((a, b) => a.board - b.board);
}

/**
 * @param {Wire.GameKind} kind
 * @param {Wire.TournamentGame} game
 * @param {Record<string, string>} entrants
 */
function liveBoard(kind, game, entrants) {
  const boardLife = new AbortController();
  const socketLife = new AbortController();
  const names = game.players.map(({ id }) => entrants[id]);
  const stage = h('div.pane', { inert: true });
  const scores = names.map(() => h('strong.tally'));
  const seats = names.map((name, seat) => h('span.seat', seatMark(seat), h('bdi', name), scores[seat]));
  loadBoard(kind, { signal: boardLife.signal }).then((board) => {
    stage.append(board.element);
    const onFrame = (/** @type {Wire.Frame} */ frame) => {
      if (frame.type === 'error') socket.reconnect(frame.retry_after_ms ?? 0);
      if (frame.type !== 'state') return;
      board.show({ position: frame.position, last: frame.last, near: 0, names });
      seats.forEach((seat, at) =>
        seat.classList.toggle(
          'to-move',
          frame.to_move.some((mover) => mover === at),
        ),
      );
      if (frame.result) socketLife.abort();
    };
    /** @type {Socket} */
    const socket = new Socket(
      `/rooms/${game.id}/ws`,
      { onOpen: () => void socket.send({ type: 'watch' }), onFrame },
      socketLife.signal,
    );
  });
  const close = () => [boardLife, socketLife].forEach((controller) => controller.abort());
  return { scores, close, element: h('li', h('a.card', { href: href(`/r/${game.id}`) }, seats[1], stage, seats[0])) };
}
