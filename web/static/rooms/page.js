import { gameName } from '../games/index.js';
import { markResultSeen } from '../inbox/model.js';
import { fill, h, refill, isTyping, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, mountParts, navigate, setTitle } from '../lib/router.js';
import { hasUnsaved, settings } from '../lib/storage.js';
import { describeSetup } from '../setup/describe.js';
import { MoveList } from '../table/move-list.js';
import { narrator } from '../table/narration.js';
import { createTable } from '../table/table.js';
import { button, iconButton } from '../ui/controls.js';
import { announce, showError, toast } from '../ui/notices.js';
import { SEATS, shorten, tellApart } from '../ui/seats.js';
import { playSound } from '../ui/sound.js';
import { absence, actions, claimButton, claimInMs, news, offerQuestion, offerText, offerToMe } from './actions.js';
import { animationDeadline, deadlineText, firstMoveText, formatGift, linkText, seatIndicators } from './clocks.js';
import { takeRoomFromPage } from './from-page.js';
import { joinCard } from './invitation.js';
import { Room, canFollow, loadMatch } from './room.js';
import { turnAlert } from './turn-alert.js';

export const strings = ['setup/strings', 'table/strings', 'rooms/strings'];
export const styles = ['games/board.css', 'table/table.css'];

/**
 * Cards beside the board, under the moves.
 * @type {(() => Promise<import('../lib/router.js').Part<import('../table/panel.d.ts').PanelContext>>)[]}
 */
const PANELS = [() => import('./players-panel.js')];
/** @type {typeof PANELS} */
const TOURNAMENT_PANELS = [() => import('../tournaments/room-panel.js'), ...PANELS];

/**
 * Other features' parts that must be on the first screen. Each is a short line or a button, shown only while it applies.
 * @type {typeof PANELS}
 */
const BAR = [() => import('./watching.js'), () => import('../inbox/room-cues.js'), () => import('./turn-alert.js')];

const TICK_MS = 100;

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const fromPage = takeRoomFromPage(params.id);
  const match = fromPage?.match ?? (await loadMatch(params.id, signal));
  if (match.imported) return void navigate(href(`/m/${match.id}`), { replace: true });
  setTitle(gameName(match.game));
  /** @type {RoomPage} */
  const page = new RoomPage(
    match,
    await createTable(match.game, { signal, onMove: (made) => page.choose(made).catch(showError) }),
    signal,
  );
  if (fromPage) page.showFromPage(fromPage);
  return page.element;
}

class RoomPage {
  #absence = h('p.notice', { hidden: true });
  #claim = h('div.slot');
  #bar = h('div.bar', this.#claim);
  #facts = h('p.muted');
  #moves = new MoveList();
  #connection = h('p.link-state', { role: 'status' });
  #near = /** @type {Wire.Seat | null} */ (null);
  /**
   * The state that was last received, and the one that was last on the board.
   * @type {Wire.State | undefined}
   */
  #received;
  /** @type {Wire.State | undefined} */
  #shown;
  /** @type {(() => string | undefined) | undefined} */
  #explanation;
  /** @type {import('./confirmation.js').Confirmation | undefined} */
  #confirmation;

  /**
   * @param {Wire.Match} match
   * @param {import('../table/table.js').Table} table
   * @param {AbortSignal} signal
   */
  constructor(match, table, signal) {
    const room = (this.room = new Room(match, (moved) => this.#update(moved), signal));
    this.table = table;
    // Fetched now, since the connection may be gone when a move is chosen.
    if (settings.confirmMoves.get()) import('./confirmation.js').catch(console.warn);
    this.alertTurn = turnAlert(signal);
    this.indicators = SEATS.map((seat) => seatIndicators(room, seat));
    this.indicators.forEach(({ elements }, seat) => fill(table.extras(seat), elements));
    const timer = setInterval(() => document.hidden || this.#tick(), TICK_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
    signal.addEventListener('abort', () => this.#showLink());

    const flip = () => {
      this.#near = (this.#near ?? room.seat) ? 0 : 1;
      this.#update(false);
    };
    const share = async () => (await import('./sharing.js')).shareRoom(room);
    const report = async () =>
      (await loadPart(() => import('../reports/dialog.js'))).reportGame({
        ...match,
        players: (room.state ?? match).players,
      });
    const side = h(
      'div.side',
      h(
        'section.card.stack.tight',
        h(
          'div.heading',
          h('h1', gameName(match.game)),
          iconButton('flip', t('table.flip'), flip),
          iconButton('share', t('room.share'), share),
        ),
        h(
          'small',
          describeSetup(match),
          ' · ',
          h('a', { href: href(`/learn/${match.game}`), target: '_blank' }, t('table.learn')),
          ' · ',
          button(t('report'), report, { kind: 'link' }),
        ),
        this.#facts,
        this.#moves.element,
      ),
    );
    /** @type {import('../table/panel.d.ts').PanelContext['explain']} */
    const explain = (ask) => {
      this.#explanation = ask;
      this.#update(false);
    };
    mountParts(match.tournament ? TOURNAMENT_PANELS : PANELS, side, { room, signal, explain });
    mountParts(BAR, this.#bar, { room, signal, explain });
    this.#bar.append(h('div.slot', this.#absence));
    table.addFoot(this.#bar);
    table.element.append(this.#connection);
    this.element = h('div.play', table.element, side);
  }

  /** @param {import('./from-page.js').RoomFromPage} fromPage */
  showFromPage(fromPage) {
    this.room.takeFromPage(fromPage);
    this.#tick();
    // By then the board is in the document.
    requestAnimationFrame(() => this.room.signal.aborted || this.#update(false));
  }

  /** @param {Wire.SeatMove} made */
  async choose(made) {
    if (!settings.confirmMoves.get()) return this.room.play(made.move);
    const turn = this.room.state?.turn;
    const { Confirmation } = await import('./confirmation.js');
    this.#confirmation ??= new Confirmation(this.room, this.table, () => this.#update(false));
    this.#confirmation.hold({ ...made, turn });
  }

  get #names() {
    const { state, match } = this.room;
    const empty = (/** @type {number} */ seat) => t(match.reserved?.[seat] ? 'room.reserved' : 'room.free');
    return tellApart(
      (state ?? match).players.map((player, seat) => player?.name ?? this.room.reservedNames[seat] ?? empty(seat)),
    );
  }

  /** @param {boolean} moved */
  #update(moved) {
    const { state, seat, connection, pending } = this.room;
    this.#showLink();
    if (!state) return;
    if (state.result) markResultSeen(this.room.match.id);
    const before = this.#received;
    this.#received = state;
    if (before !== state) {
      if (before && state.rematch && !before.rematch && seat !== null && !isTyping())
        return void navigate(href(`/r/${state.rematch}`));
      this.#tellNews(before, state);
    }
    const secret = seat !== null && state.secret && !state.result ? { seat, move: state.secret } : null;
    // Whoever chooses second is the only one to move, and must be told of the race all the same.
    const { rules, start } = this.room.match;
    const racing = this.table.record.startsWithRace?.(rules) && !start && !state.ply && state.to_move.length;
    const isLeaving = !state.result && (this.room.isSending('resign') || this.room.isSending('abort'));
    const isSending = connection === 'live' || this.room.isFromPage;
    const firstMove = firstMoveText(this.room);
    // The status has two lines, and the deadline takes more than one.
    const race = secret
      ? t(firstMove ? 'move.secret.short' : 'move.secret', { pit: secret.move })
      : racing && t(firstMove ? 'move.race.short' : 'turn.race.how');
    const fair =
      this.room.match.fair_start && !state.ply && !state.result && t(firstMove ? 'room.fair.short' : 'room.fair');
    /** @type {import('../table/table.js').Scene} */
    const scene = {
      ...state,
      names: this.#names,
      me: seat,
      near: this.#near ?? seat ?? 0,
      toMove: state.to_move,
      legal: SEATS.map((each) =>
        each === seat && !pending && !isLeaving && state.to_move.includes(each) ? state.legal[each] : [],
      ),
      chosen: pending ?? secret ?? this.#confirmation?.choice,
      headline: pending
        ? t(isSending ? 'move.sending' : hasUnsaved() ? 'move.heldHere' : 'move.held')
        : isLeaving
          ? t('room.leaving')
          : state.status === 'waiting'
            ? t('room.waiting')
            : undefined,
      detail:
        this.#explanation?.() ??
        deadlineText(this.room) ??
        ([race, fair, firstMove].filter(Boolean).join(' ') || undefined),
      shown: () => this.#afterShown(state),
    };
    if (moved) this.table.play(scene, animationDeadline(this.room));
    else this.table.show(scene);
    this.#tick();
    this.#drawControls(state);
  }

  /** @type {(before: Wire.State | undefined, state: Wire.State) => void} */
  #tellNews(before, state) {
    const message = !before || canFollow(before, state) ? news(before, this.room, this.#names) : t('link.wentBack');
    if (message) toast(message);
    const offer = offerToMe(this.room);
    if (!before || !offer || before.offers?.some(({ kind }) => kind === offer.kind)) return;
    announce(offerText(offer, this.#names, state));
    playSound('turn');
  }

  /**
   * Draws everything that doesn't wait for the animation.
   * @param {Wire.State} state
   */
  #drawControls(state) {
    const { room, table } = this;
    const { seat, presence, match } = room;
    const waiting = state.status === 'waiting';
    const host = state.players.find(Boolean)?.name ?? '';
    // The socket's first answer must not take a card from under the reader.
    const connection = room.isFromPage ? 'live' : room.connection;
    if (match.reserved && state.players.includes(null))
      refill(table.cover, [state.seq, state.players, connection], () => this.#card(() => import('./fixture.js')));
    else
      refill(
        table.cover,
        waiting && [seat, host],
        () => waiting && (seat === null ? joinCard(room, host) : this.#card(() => import('./sharing.js'))),
      );
    const [first, second] = this.#names;
    const given = seat !== null && state.more_time && state.more_time.ms * state.more_time.given[1 - seat];
    const facts = [
      table.record.progress?.(state.position, match.rules, narrator({ game: match.game, names: this.#names })),
      state.series && t('room.series', { first, second, score: state.series.join(' – ') }),
      given && t('gift.total', { name: shorten(seat ? first : second), time: formatGift(given) }),
      !waiting && presence?.spectators && t('room.watching', { count: presence.spectators }),
    ];
    fill(this.#facts, facts.filter(Boolean).join(' · '));
    const myTurn = seat !== null && state.to_move.includes(seat) && !room.pending;
    const game = gameName(match.game);
    const ending = seat !== null && state.result ? t('room.over') : '';
    this.alertTurn(waiting ? game : `${first} – ${second} · ${game}`, myTurn ? t('turn.you') : '', ending);
  }

  /** @param {() => Promise<import('../lib/router.js').Part<Room>>} load */
  #card(load) {
    const slot = h('div.slot');
    mountParts([load], slot, this.room);
    return slot;
  }

  /**
   * Called once a state is on the board.
   * @param {Wire.State} state
   */
  #afterShown(state) {
    const before = this.#shown;
    const { seat, moves } = this.room;
    this.#shown = state;
    this.#moves.show(moves.slice(0, state.ply));
    this.#tick();
    if (!before || seat === null) return;
    if (state.result && !before.result) playSound('end');
    else if (state.status !== before.status || (state.to_move.includes(seat) && !before.to_move.includes(seat)))
      playSound('turn');
    // The card that held the focus has gone.
    if (before.status === 'waiting' && state.status === 'playing' && !document.querySelector('dialog'))
      this.table.focus();
  }

  #showLink() {
    const text = linkText(this.room);
    document.body.classList.toggle('tells-of-link', Boolean(text) && !this.room.signal.aborted);
    if (this.#connection.textContent !== text) this.#connection.textContent = text;
  }

  #tick() {
    const { room } = this;
    for (const { update } of this.indicators) update();
    this.#showLink();
    const away = absence(room, this.#names);
    this.#absence.hidden = !away;
    if (this.#absence.textContent !== away) this.#absence.textContent = away;
    const mayClaim = claimInMs(room) === 0;
    refill(this.#claim, [mayClaim, room.state?.claim_aborts], () => mayClaim && claimButton(room));
    const { scrollLeft, clientWidth, scrollWidth } = this.#bar;
    set(this.#bar, { 'data-more': scrollLeft + clientWidth < scrollWidth - 1 });
    set(this.table.element, { 'data-connecting': room.isFromPage });
    // The buttons of a finished game wait until its last move has been seen.
    if (!room.state || room.state.status !== this.#shown?.status) return;
    const { status, offers, may, rematch, more_time: moreTime } = room.state;
    const mayGive = moreTime && !room.isFromPage;
    refill(this.table.actions, [room.seat, status, offers, may, rematch, moreTime, mayGive, room.unsent], () =>
      actions(room),
    );
    refill(
      this.table.question,
      [this.#confirmation?.choice, offerToMe(room), this.#names, room.unsent],
      () => this.#confirmation?.question() ?? offerQuestion(room, this.#names),
    );
  }
}
