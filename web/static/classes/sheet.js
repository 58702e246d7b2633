// A sheet of sign-in cards, on the screen and on paper. It needs classes/strings and classes/classes.css.
import { fill, h, refill } from '../lib/dom.js';
import { locale, t } from '../lib/i18n.js';
import { rewriteAddress } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { pollPage } from '../ui/poll.js';
import { loopbackNotice, publicLink, qrCode } from '../ui/share.js';
import { forgetDeadCodes, keptCodes } from './codes.js';

/** Another computer may revoke a code at any time. */
const CHECK_EVERY_MS = 10_000;
/** A card that is printed now must last this long, so an older code is not printed again. */
const SCHOOL_YEAR_MS = 310 * 24 * 3600_000;
const IMAGE_CHECK_MS = 50;

/** @typedef {{ player: Wire.Player, label: string }} Pupil */
/**
 * @typedef {object} Source
 * @property {string} title What each card says that it is for.
 * @property {Pupil[]} pupils
 * @property {() => Promise<Pupil[]>} [fetchPupils] For a list that can change.
 * @property {(pupils: string[]) => Promise<void>} [add] Keeps a further code for each, and leaves their cards good.
 * @property {(pupils: string[]) => Promise<void>} replace Keeps a new code for each, and revokes the others.
 */

/** The end of the address of a sheet that shows these pupils only. @param {string[]} pupils */
export const onlyFragment = (pupils) => (pupils.length ? `#only=${pupils.join('.')}` : '');

/** @type {(source: Source, signal: AbortSignal) => Promise<import('../lib/dom.js').Child>} */
export async function cardSheet(source, signal) {
  const sheet = new Sheet(source, await publicLink('/card'), signal);
  await sheet.check();
  pollPage(() => sheet.check(), CHECK_EVERY_MS, signal);
  return sheet.elements;
}

/** @param {Pupil[]} pupils */
const idsOf = (pupils) => pupils.map(({ player }) => player.id);

class Sheet {
  #list = h('ul.cards');
  #foot = h('div.row.no-print');
  #controls = h('div.stack.tight');
  /** @type {Map<string, HTMLElement>} */
  #cards = new Map();
  #only = new URLSearchParams(location.hash.slice(1)).get('only')?.split('.') ?? [];

  /**
   * @param {Source} source
   * @param {string} link Where a code is typed.
   * @param {AbortSignal} signal
   */
  constructor(source, link, signal) {
    this.source = source;
    this.pupils = source.pupils;
    this.link = link;
    this.signal = signal;
    const replaceAll = () => this.#replace(this.pupils, t('sheet.replaceAll'), t('sheet.replaceAll.asks'));
    fill(this.#foot, button(t('sheet.replaceAll'), replaceAll, { kind: 'danger' }));
    this.elements = [h('div.stack.tight.no-print', this.#controls, loopbackNotice(link)), this.#list, this.#foot];
  }

  get #shown() {
    const chosen = this.pupils.filter(({ player }) => this.#only.includes(player.id));
    return chosen.length ? chosen : this.pupils;
  }

  /** Draws the sheet once the server has said which codes are good. */
  async check() {
    try {
      if (this.#cards.size && this.source.fetchPupils) this.pupils = await this.source.fetchPupils();
    } finally {
      // The codes of a class that has been deleted must go too.
      await forgetDeadCodes(idsOf(this.pupils), this.signal);
      this.#draw();
    }
  }

  /** Gets a code for each card in view that this computer has none for, or only an ageing one. */
  async #complete() {
    await this.check();
    const codes = keptCodes();
    const lasts = (/** @type {string} */ pupil) => Date.parse(codes[pupil]?.until ?? '') > Date.now() + SCHOOL_YEAR_MS;
    const wanting = idsOf(this.#shown).filter((pupil) => !lasts(pupil));
    if (wanting.length) await this.source.add?.(wanting);
    this.#draw();
  }

  async #print() {
    await this.#complete();
    // A QR code that can't be fetched removes itself.
    const isDrawing = () => [...this.#list.querySelectorAll('img')].some((image) => !image.src || !image.complete);
    while (isDrawing() && !this.signal.aborted) await new Promise((resume) => setTimeout(resume, IMAGE_CHECK_MS));
    if (!this.signal.aborted) print();
  }

  /** @param {string[]} only None for everyone. */
  #show(only) {
    this.#only = only;
    rewriteAddress(location.pathname + location.search + onlyFragment(only));
    this.#draw();
  }

  /** @type {(pupils: Pupil[], action: string, question: string) => Promise<void>} */
  async #replace(pupils, action, question) {
    if (!(await confirmAction(action, question, action))) return;
    await this.source.replace(idsOf(pupils));
    this.#draw();
  }

  #draw() {
    const codes = keptCodes();
    const shown = this.#shown;
    const cards = shown.map((pupil) => {
      const { id } = pupil.player;
      const card = this.#cards.get(id) ?? h('li');
      this.#cards.set(id, card);
      card.classList.toggle('no-print', !codes[id]);
      refill(card, [pupil.label, codes[id]], () => this.#face(pupil, codes[id]));
      return card;
    });
    refill(this.#list, idsOf(shown), () => cards);
    this.#foot.hidden = shown.length < Math.max(2, this.pupils.length);
    const missing = shown.filter(({ player }) => !codes[player.id]).length;
    refill(this.#controls, [shown.length, this.pupils.length, missing], () => this.#buttons(shown.length, missing));
  }

  /** @type {(count: number, missing: number) => import('../lib/dom.js').Child} */
  #buttons(count, missing) {
    if (!count) return h('p.empty', t('sheet.none'));
    const canAdd = Boolean(this.source.add);
    const printable = canAdd ? count : count - missing;
    return [
      h(
        'div.row',
        printable > 0 && button(t('sheet.print', { count: printable }), () => this.#print(), { kind: 'primary' }),
        canAdd && missing > 0 && button(t('sheet.show'), () => this.#complete()),
        count < this.pupils.length && button(t('sheet.everyone'), () => this.#show([])),
      ),
      h('p.muted', t(canAdd && missing ? 'sheet.missing' : 'sheet.about')),
    ];
  }

  /** @type {(pupil: Pupil, kept?: import('./codes.js').KeptCode) => import('../lib/dom.js').Child} */
  #face(pupil, kept) {
    const name = pupil.label;
    const printOne = () => {
      this.#show([pupil.player.id]);
      return this.#print();
    };
    const replace = () => this.#replace([pupil], t('sheet.replace'), t('sheet.replace.asks', { name }));
    const date = kept?.until && new Date(kept.until).toLocaleDateString(locale, { dateStyle: 'medium' });
    const actions = h(
      'div.row.no-print',
      { role: 'group', 'aria-label': name },
      (kept || this.source.add) && button(t('sheet.printOne'), printOne, { kind: 'quiet' }),
      button(t('sheet.replace'), replace, { kind: 'quiet' }),
    );
    const words = h(
      'div.stack',
      h('small', h('bdi', this.source.title)),
      h('h2', h('bdi', name)),
      kept ? h('p.code', kept.code) : h('small', t('sheet.unknown')),
    );
    if (!kept) return [words, actions];
    return [
      qrCode(`${this.link}#code=${kept.code}`, t('sheet.qr', { name })),
      words,
      h(
        'small.how',
        t('sheet.how'),
        ' ',
        h('strong', this.link.replace(/^http:\/\//, '')),
        date && [h('br'), t('sheet.until', { date })],
      ),
      actions,
    ];
  }
}
