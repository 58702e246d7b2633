// A tournament for a projector: the boards, live, beside the standings. What doesn't fit is shown a page at a time.
import { loadGame } from '../games/index.js';
import { setShownGame } from '../inbox/next-board.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, setTitle } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { patch } from '../ui/patch.js';
import { shareBox } from '../ui/share.js';
import { isForPupils, pointsText } from './labels.js';
import { LiveTournament } from './live-tournament.js';
import { Pager } from './pager.js';
import { progressLine } from './progress.js';
import { standingsLayout, wallLayout } from './projector-layout.js';
import { STATE_TONES, entrantState, podium } from './standings.js';
import { createWall } from './wall.js';

export const strings = ['setup/strings', 'table/strings', 'inbox/strings', 'tournaments/strings'];
export const styles = ['games/board.css', 'tournaments/tournaments.css', 'tournaments/projector.css'];

const PAGE_SHOWN_MS = 10_000;
/** In em, as in projector.css: what a pager takes of the height, and the standings' card of each dimension. */
const PAGER_HEIGHT = 2;
const CARD_PADDING = 1;
/** A phone scrolls, so it has room for this much whatever its height. */
const PHONE_ROOM = { width: 20, height: 80 };
const isPhone = matchMedia('(max-width: 800px)');

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const live = await LiveTournament.start(params.id, signal);
  const organiser = live.isOrganiser ? await loadPart(() => import('./organiser.js')) : null;
  const projector = new Projector(live, organiser);
  document.body.classList.toggle('projecting', !signal.aborted);
  signal.addEventListener('abort', () => document.body.classList.remove('projecting'));
  keepScreenOn(signal);
  return projector.element;
}

/** The browser lets go of the lock whenever the page is hidden. @param {AbortSignal} signal */
function keepScreenOn(signal) {
  const lock = async () => {
    const held = await navigator.wakeLock?.request('screen').catch(() => null);
    if (signal.aborted) held?.release();
    else signal.addEventListener('abort', () => held?.release());
  };
  document.addEventListener('visibilitychange', () => document.hidden || lock(), { signal });
  lock();
}

class Projector {
  #title = h('h1');
  #controls = h('div.row');
  #invitation = h('div.card.invitation');
  #ranking = h('ol.ranking', { 'aria-label': t('view.standings') });
  #boardPager = new Pager(() => this.#update());
  #rowPager = new Pager(() => this.#update());
  #shape = '';
  #isPaused = isPhone.matches;

  /**
   * @param {LiveTournament} live
   * @param {typeof import('./organiser.js') | null} organiser
   */
  constructor(live, organiser) {
    this.live = live;
    this.organiser = organiser;
    this.wall = createWall(live);
    this.boards = h('div.boards', this.#invitation, this.wall.element, this.#boardPager.element);
    this.standings = h('div.leaders', h('div.card', this.#ranking), this.#rowPager.element);
    this.body = h('div.panes', this.boards, this.standings);
    const header = h('header', this.#title, progressLine(live), this.#controls);
    // An organiser who also plays must not find their board on the wall.
    this.element = h('div.projector', { 'data-stays': live.isOrganiser }, header, this.body);

    const resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#update()));
    resizes.observe(this.body);
    const timer = setInterval(() => this.#turnPages(), PAGE_SHOWN_MS);
    live.signal.addEventListener('abort', () => {
      resizes.disconnect();
      clearInterval(timer);
    });
    live.watch(() => {
      setShownGame(live.myGame, live.signal);
      this.#update();
      loadGame(live.tournament.game).then(({ shape }) => this.#setShape(shape), console.warn);
    });
  }

  /** @param {string} shape */
  #setShape(shape) {
    if (shape === this.#shape) return;
    this.#shape = shape;
    this.#update();
  }

  #turnPages() {
    if (this.#isPaused || document.hidden) return;
    this.#boardPager.turn(1);
    this.#rowPager.turn(1);
  }

  #update() {
    if (this.live.signal.aborted) return;
    // Nothing can be measured until the page is on the screen.
    if (this.body.isConnected) this.live.show(this.#layOut()).catch(console.warn);
    this.#drawHeader();
    this.#drawInvitation();
    this.wall.update();
    const { tournament, shown } = this.live;
    patch(
      this.#ranking,
      shown.standings.map((row) => rankingLine(tournament, row)),
    );
  }

  /** Shares out the screen, and gives the part of the tournament that there is room for. */
  #layOut() {
    const { tournament, counts } = this.live;
    const em = parseFloat(getComputedStyle(this.body).fontSize);
    const screen = { width: this.body.clientWidth / em, height: this.body.clientHeight / em - PAGER_HEIGHT };
    const room = isPhone.matches ? PHONE_ROOM : screen;
    const inner = { width: room.width - CARD_PADDING, height: room.height - CARD_PADDING };
    const beside = standingsLayout(inner, counts.entrants, isPhone.matches);
    // At the end, the standings take the boards' place rather than be paged.
    const isAlone = tournament.status === 'finished' && (beside.size < counts.entrants || !tournament.round);
    const list = isAlone ? standingsLayout(inner, counts.entrants, true) : beside;
    this.boards.hidden = isAlone;
    this.standings.hidden = !counts.entrants && !isAlone;
    this.standings.style.setProperty('--width', `${list.width + CARD_PADDING}em`);
    setGrid(this.#ranking, list);

    const total = isAlone || !tournament.round ? 0 : boardCount(this.live);
    const width = isPhone.matches ? room.width : room.width - list.width - CARD_PADDING;
    const wall = wallLayout({ width, height: room.height }, total, this.#shape);
    setGrid(this.wall.element, wall);
    const boards = this.#boardPager.span(tournament.format === 'arena' ? 'games' : 'boards', total, wall.size);
    const standings = this.#rowPager.span('players', counts.entrants, list.size);
    return isAlone || !tournament.round ? { standings } : { standings, games: { round: null, ...boards } };
  }

  #drawHeader() {
    const { live, organiser } = this;
    const { id, name } = live.tournament;
    setTitle(name);
    patch(this.#title, h('a', { href: href(`/t/${id}`) }, h('bdi', name)));
    const pause = () => {
      this.#isPaused = !this.#isPaused;
      this.#drawHeader();
    };
    const turnsPages = !isPhone.matches && (this.#boardPager.hasPages || this.#rowPager.hasPages);
    const pauseButton = button(t(this.#isPaused ? 'boards.resume' : 'boards.pause'), pause, { kind: 'quiet' });
    pauseButton.dataset.key = 'pause';
    const enlarge = button(t('boards.full'), () => this.element.requestFullscreen(), { kind: 'quiet' });
    patch(
      this.#controls,
      h('span.muted', organiser?.connectedText(live)),
      organiser?.startButton(live),
      turnsPages && pauseButton,
      document.fullscreenEnabled && enlarge,
    );
  }

  #drawInvitation() {
    const { id, status } = this.live.tournament;
    const forPupils = isForPupils(this.live);
    this.#invitation.hidden = status !== 'open';
    this.wall.element.hidden = status === 'open';
    if (status !== 'open') return;
    refill(this.#invitation, forPupils, () => [
      h('h2', t(forPupils ? 'boards.card' : 'boards.scan')),
      shareBox(forPupils ? '/card' : `/t/${id}`),
    ]);
  }
}

/**
 * How many boards there are to show. In an arena, the latest results fill the places of those who are between games, so
 * that the wall keeps its shape.
 * @param {LiveTournament} live
 */
function boardCount({ tournament, counts, shown }) {
  if (tournament.format !== 'arena') return shown.games.total;
  return Math.min(shown.games.total, Math.max(counts.inPlay, Math.floor(counts.present / 2)));
}

/** @type {(element: HTMLElement, grid: { columns: number, rows: number }) => void} */
function setGrid(element, { columns, rows }) {
  element.style.setProperty('--columns', String(columns));
  element.style.setProperty('--rows', String(rows));
}

/** @type {(tournament: import('./live-tournament.js').Facts, row: import('./live-tournament.js').Row) => HTMLElement} */
function rankingLine(tournament, row) {
  const state = entrantState(tournament, row);
  const label = state && t(`entrant.${state}`);
  const isOpen = tournament.status === 'open';
  return h(
    'li',
    { 'data-key': row.player.id, 'data-podium': podium(tournament, row), class: row.withdrawn && 'withdrawn' },
    h('span.rank', isOpen ? row.number : row.rank),
    h('bdi', row.label),
    state &&
      h('span.state', {
        class: STATE_TONES[state],
        'data-state': state,
        role: 'img',
        'aria-label': label,
        title: label,
      }),
    !isOpen && h('strong.points', pointsText(row.points)),
  );
}
