import { api } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { hasString, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';
import { accountBadge, isMe } from '../ui/accounts.js';
import { button, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';

export const strings = ['ui/strings', 'chat/strings'];
export const styles = ['chat/chat.css'];

const LINES_KEPT = 100;

/** A ready phrase is shown in the reader's language. @param {Wire.ChatLine} line */
const words = ({ phrase, text }) => (hasString(`phrase.${phrase}`) ? t(`phrase.${phrase}`) : text);

export class Chat {
  /** @type {Map<string, HTMLElement>} */
  #lines = new Map();
  /** A spectator's socket is nobody's, so the server can't leave these out of it. @type {Set<string>} */
  #muted = new Set();
  #log = h('div.chat-log', { role: 'log', tabindex: 0, 'aria-label': t('chat') });
  #circle = h('small');
  #controls = h('div.stack.tight');
  element = h(
    'section.card.stack.tight',
    { hidden: true },
    h('div.row.spread', h('h2', t('chat')), this.#circle),
    this.#log,
    this.#controls,
  );

  /** @param {import('../table/panel.d.ts').PanelContext} context */
  constructor({ room, signal }) {
    this.room = room;
    this.signal = signal;
    this.path = `/rooms/${room.match.id}/chat`;
  }

  /** Call it on each `joined`: lines may have been missed, and a new seat is in another circle. */
  async load() {
    const { signal, room } = this;
    const before = [...this.#lines.keys()];
    /** @type {[Wire.RoomChat, Wire.BlockList | null]} */
    const [{ mode, phrases, lines }, mutes] = await Promise.all([
      api('GET', this.path, { signal }),
      session.get() && room.seat === null ? api('GET', '/me/blocks', { signal }) : null,
    ]);
    for (const { player } of mutes?.blocks ?? []) this.#muted.add(player.id);
    for (const id of before) if (!lines.some((line) => line.id === id)) this.#remove(id);
    this.element.hidden = mode === 'off';
    for (const line of lines) this.add(line);
    refill(this.#controls, mode, () => [
      mode === 'on' && this.#messageForm(),
      this.#phrases(phrases, mode === 'phrases'),
    ]);
    // An error from sending no longer holds once the server answers again.
    this.#controls.querySelector('.error')?.replaceChildren();
    this.showCircle();
  }

  showCircle() {
    const { seat, state } = this.room;
    fill(this.#circle, t(`circle.${state?.result ? 'everyone' : seat === null ? 'spectators' : 'players'}`));
  }

  /** @param {Wire.ChatLine} line */
  add(line) {
    const { id, from } = line;
    if (this.#lines.has(id) || this.#muted.has(from.id)) return;
    const name = h('bdi', from.name);
    const author = isMe(from) ? h('strong', name) : h('button.author', { onclick: () => this.#menu(from) }, name);
    const at = Date.parse(line.created_at);
    const shown = h(
      'p',
      { 'data-from': from.id, 'data-at': at },
      author,
      ' ',
      accountBadge(from),
      ' ',
      h('bdi', words(line)),
    );
    const log = this.#log;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.insertBefore(shown, [...log.children].find((other) => Number(other.getAttribute('data-at')) > at) ?? null);
    this.#lines.set(id, shown);
    if (this.#lines.size > LINES_KEPT) this.#remove([...this.#lines.keys()][0]);
    if (atEnd || isMe(from)) log.scrollTop = log.scrollHeight;
  }

  /** On a phone the chat lies below the board, out of sight. @param {Wire.ChatLine} line */
  receive(line) {
    const unseen = this.#log.getBoundingClientRect().top > innerHeight - 40;
    if (unseen && this.room.seat !== null && !isMe(line.from) && !this.#muted.has(line.from.id))
      toast(t('chat.said', { name: line.from.name, text: words(line).slice(0, 100) }));
    this.add(line);
  }

  /** @param {string} id */
  #remove(id) {
    this.#lines.get(id)?.remove();
    this.#lines.delete(id);
  }

  /** @param {{ text: string } | { phrase: string }} body */
  async #send(body) {
    this.add(await api('POST', this.path, { body, asPlayer: true }));
  }

  #messageForm() {
    const input = h('input', {
      'aria-label': t('chat.message'),
      placeholder: t('chat.message'),
      maxlength: 500,
      enterkeyhint: 'send',
    });
    const send = async () => {
      const text = input.value;
      if (text.trim()) await this.#send({ text });
      if (input.value === text) input.value = '';
    };
    return form(send, h('div.chat-entry', input, h('button', t('chat.send'))));
  }

  /** @type {(phrases: string[], open: boolean) => HTMLElement} */
  #phrases(phrases, open) {
    const buttons = phrases.map((phrase) => button(t(`phrase.${phrase}`), () => this.#send({ phrase })));
    return h('details', { open }, h('summary', t('chat.phrases')), h('div.phrases', buttons));
  }

  /** @param {Wire.Player} player */
  #menu(player) {
    /** @param {Wire.BlockLevel} level */
    const block = async (level) => {
      await api('PUT', `/me/blocks/${player.id}`, { body: { level }, asPlayer: true, repeatable: true });
      this.#muted.add(player.id);
      for (const [id, line] of this.#lines) if (line.dataset.from === player.id) this.#remove(id);
      dialog.close();
    };
    const dialog = openDialog(
      player.name,
      h('p', t('block.about')),
      h(
        'div.row',
        button(t('block.mute'), () => block('mute')),
        button(t('block.block'), () => block('block')),
        h('a.button', { href: href(`/p/${player.id}`), target: '_blank' }, t('chat.profile')),
      ),
    );
  }
}
