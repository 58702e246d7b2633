import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { iconButton } from '../ui/controls.js';

/** Which part of a long list is shown, in words and with buttons. It shows only if there is more than one page. */
export class Pager {
  #page = 0;
  #pages = 1;
  #range = h('span');
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.element = h(
      'div.pager',
      { hidden: true },
      iconButton('previous', t('pager.previous'), () => this.turn(-1)),
      this.#range,
      iconButton('next', t('pager.next'), () => this.turn(1)),
    );
  }

  get hasPages() {
    return this.#pages > 1;
  }

  /** After the last page comes the first. @param {number} step */
  turn(step) {
    if (!this.hasPages) return;
    this.#page = (this.#page + step + this.#pages) % this.#pages;
    this.#changed();
  }

  rewind() {
    this.#page = 0;
  }

  /**
   * Says how long the list is now, and gives the part to show.
   * @type {(items: 'players' | 'boards' | 'games', total: number, size: number) => { from: number, count: number }}
   */
  span(items, total, size) {
    this.#pages = Math.max(1, Math.ceil(total / size));
    this.#page = Math.min(this.#page, this.#pages - 1);
    const from = this.#page * size;
    this.element.hidden = !this.hasPages;
    this.#range.textContent = t(`pager.${items}`, { from: from + 1, to: Math.min(from + size, total), total });
    return { from, count: size };
  }
}
