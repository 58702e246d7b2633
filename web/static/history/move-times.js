// How long each move took, and the notes on agents' moves. These need history/strings/replay and move-times.css.
import { moveName } from '../games/index.js';
import { fill, h, set } from '../lib/dom.js';
import { hasString, locale, t } from '../lib/i18n.js';
import { button, checkbox } from '../ui/controls.js';
import { seatMark } from '../ui/seats.js';

/** Each unit, its length, and the time from which it is used. @type {[string, number, number][]} */
const UNITS = [
  ['day', 86_400_000, 172_800_000],
  ['hour', 3_600_000, 7_200_000],
  ['minute', 60_000, 120_000],
  ['second', 1000, 1000],
  ['millisecond', 1, 0],
];
const FORMATS = UNITS.map(([unit, length, from]) => ({
  length,
  from,
  words: new Intl.NumberFormat(locale, { style: 'unit', unit, maximumFractionDigits: 1 }),
}));

/** @param {number} ms */
function formatSpan(ms) {
  const { length, words } = FORMATS.find(({ from }) => ms >= from) ?? FORMATS[0];
  return words.format(ms / length);
}

/** @param {string | null} [cause] */
const causeBadge = (cause) =>
  cause &&
  h(
    'span.badge',
    { class: cause === 'late' ? 'bad' : null },
    hasString(`times.${cause}`) ? t(`times.${cause}`) : t('times.other'),
  );

export class MoveTimes {
  #match;
  #seek;
  /** By the move's number, from 1. @type {Map<number, Wire.MoveRemark>} */
  #notes;
  /** The numbers of the late moves. @type {number[]} */
  #late;
  /** Made when the table is first opened. @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #scroller = h('div.move-times');
  #current = h('div.about', { role: 'status' });
  #ply = 0;

  /** @param {Wire.Match} match @param {string[]} names @param {(ply: number) => void} seek */
  constructor(match, names, seek) {
    const notes = match.notes ?? [];
    this.#match = match;
    this.#seek = seek;
    this.#notes = new Map(notes.map((note) => [note.ply, note]));
    this.#late = notes.filter((note) => note.by_server === 'late').map((note) => note.ply);
    const isOfAgents = Boolean(match.free_play || notes.length);
    const nextLate = () => seek(this.#late.find((ply) => ply > this.#ply) ?? this.#late[0]);
    const onlyLate = (/** @type {boolean} */ on) =>
      this.#rows.forEach((row, ply) => (row.hidden = on && !this.#late.includes(ply)));

    /** What is known of the move that is shown, for beside the board. People's games have none. */
    this.strip =
      isOfAgents &&
      h(
        'div.move-note',
        this.#current,
        this.#late.length > 0 && button(t('times.nextLate', { count: this.#late.length }), nextLate),
      );
    /** Every move. An imported game has no times. */
    this.element =
      !match.imported &&
      match.moves.length > (match.given_moves ?? 0) &&
      h(
        'details.card.times',
        { open: isOfAgents, ontoggle: () => this.#drawTable(names) },
        h('summary', t('times.title')),
        isOfAgents && !match.result && h('small', t('times.comments.later')),
        this.#late.length > 0 && checkbox(t('times.onlyLate'), false, onlyLate),
        this.#scroller,
      );
  }

  /** The list's marks: those of a review, and else the late moves. @param {(import('../table/move-list.js').Remark | undefined)[]} [review] */
  remarks(review = []) {
    const late = { text: `\u00a0${t('times.late.short')}`, label: ` ${t('times.late')}`, tone: 'plain' };
    return this.#match.moves.map(
      (_, at) => review[at] ?? (this.#notes.get(at + 1)?.by_server === 'late' ? late : undefined),
    );
  }

  /** Shows the move with this number, or none for 0. @param {number} ply */
  point(ply) {
    this.#rows.get(this.#ply)?.removeAttribute('aria-current');
    this.#ply = ply;
    const row = this.#rows.get(ply);
    if (row) set(row, { 'aria-current': 'step' });
    if (row && !row.hidden) this.#scroller.scrollTop = row.offsetTop - this.#scroller.clientHeight / 2;
    const made = this.#match.moves[ply - 1];
    const note = this.#notes.get(ply);
    fill(
      this.#current,
      made &&
        h('div', seatMark(made.seat), ` ${t('times.at', { ply })} · ${formatSpan(this.#match.spent_ms[ply - 1])}`),
      note && h('div', causeBadge(note.by_server), ' ', h('bdi', note.comment)),
    );
  }

  /** @param {string[]} names */
  #drawTable(names) {
    if (this.#rows.size) return;
    const { moves, spent_ms: spent, given_moves: given = 0 } = this.#match;
    const longest = spent.reduce((most, time) => Math.max(most, time), 1);
    for (let ply = given + 1; ply <= moves.length; ply++) {
      const { seat, move } = moves[ply - 1];
      const note = this.#notes.get(ply);
      const time = h('td.spent', formatSpan(spent[ply - 1]));
      time.style.backgroundSize = `${(100 * spent[ply - 1]) / longest}% 4px`;
      const go = h('button.move', { 'data-number': ply, onclick: () => this.#seek(ply) }, moveName(move));
      const row = h(
        'tr',
        h('th', { scope: 'row' }, seatMark(seat), h('span.visually-hidden', names[seat]), go),
        time,
        this.#notes.size > 0 && h('td.note', causeBadge(note?.by_server), ' ', h('bdi', note?.comment)),
      );
      this.#rows.set(ply, row);
    }
    const headings = [t('times.move'), t('times.spent'), ...(this.#notes.size ? [t('times.note')] : [])];
    const head = h(
      'tr',
      headings.map((text) => h('th', { scope: 'col' }, text)),
    );
    fill(this.#scroller, h('table', h('thead', head), h('tbody', [...this.#rows.values()])));
    this.point(this.#ply);
  }
}
