import { rooms, setChatInView, watch } from '../inbox/model.js';
import { ApiError, api, ensureSession } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { hasString, t } from '../lib/i18n.js';
import { session } from '../lib/storage.js';
import { accountBadge, isMe } from '../ui/accounts.js';
import { button, form } from '../ui/controls.js';

export const strings = ['ui/strings', 'chat/strings'];
export const styles = ['chat/chat.css'];

const LINES_KEPT = 100;
/** With this much of the log on the screen, its lines count as read. */
const READ_RATIO = 0.9;
/** All spectators are told at once to read again. Each then pauses this long for each of them, which bounds their sum. */
const PAUSE_PER_SPECTATOR_MS = 10;

/** What has been typed and not sent, by room and player. @type {Map<string, string>} */
const drafts = new Map();

/** A ready phrase is shown in the reader's language. @param {Wire.ChatLine} line */
const words = ({ phrase, text }) => (hasString(`phrase.${phrase}`) ? t(`phrase.${phrase}`) : text);

export class Chat {
  /** @type {Map<string, HTMLElement>} */
  #lines = new Map();
  /** Those whom the reader has muted or blocked. @type {Wire.Block[]} */
  #blocks = [];
  /** Everyone whose lines have come in this visit, shown or not. @type {Set<string>} */
  #authors = new Set();
  /** Who writes here. It outlasts a sign-out, so that no line goes out as a new guest's. */
  #writer = session.get()?.player.id;
  /** @type {Wire.ChatMode | undefined} */
  #mode;
  /** Whether a line on a spectator's socket may be one that the reader's class keeps from them. */
  #isFiltered = true;
  #isRereading = false;
  #isStale = false;
  #isInView = false;
  /** The last line that has been marked as read. */
  #marked = '';
  #muted = h('div.slot');
  #log = h('div.chat-log', { role: 'log', tabindex: 0, 'aria-label': t('chat') });
  #input = h('input', {
    'aria-label': t('chat.message'),
    placeholder: t('chat.message'),
    maxlength: 500,
    enterkeyhint: 'send',
    oninput: () => drafts.set(this.#draftKey, this.#input.value),
  });
  #circle = h('small');
  #controls = h('div.stack.tight');
  element = h(
    'section.card.stack.tight',
    { hidden: true },
    h('div.row.spread', h('h2', t('chat')), this.#circle),
    this.#log,
    this.#muted,
    this.#controls,
  );

  /** @param {import('../table/panel.d.ts').PanelContext} context */
  constructor({ room, signal }) {
    this.room = room;
    this.signal = signal;
    this.path = `/rooms/${room.match.id}/chat`;
    this.#input.value = drafts.get(this.#draftKey) ?? '';
    session.watch(() => this.#followSession(), signal);
  }

  /** Call it once the element is in the page. */
  async start() {
    const { signal } = this;
    const onScroll = (/** @type {IntersectionObserverEntry[]} */ seen) => {
      this.#isInView = seen[seen.length - 1].intersectionRatio >= READ_RATIO;
      this.#markRead();
    };
    const observer = new IntersectionObserver(onScroll, { threshold: READ_RATIO });
    observer.observe(this.#log);
    signal.addEventListener('abort', () => {
      observer.disconnect();
      setChatInView('');
    });
    // A mute may have been lifted in another tab.
    const onReturn = () => (document.hidden ? this.#markRead() : this.load().catch(() => {}));
    document.addEventListener('visibilitychange', onReturn, { signal });
    watch(() => this.#markRead(), signal);
    await this.load();
    if (location.hash === '#chat') this.#log.scrollIntoView({ block: 'center' });
  }

  /** Call it on each `joined`: lines may have been missed, and a new seat is in another circle. */
  async load() {
    const { signal } = this;
    const before = [...this.#lines.keys()];
    /** @type {[Wire.RoomChat, Wire.BlockList | null]} */
    const [{ mode, phrases, lines, filtered }, mutes] = await Promise.all([
      api('GET', this.path, { signal }),
      session.get() && api('GET', '/me/blocks', { signal }),
    ]);
    this.#blocks = mutes?.blocks ?? [];
    const isCurrent = (/** @type {string} */ id) =>
      lines.some((line) => line.id === id && JSON.stringify(line.from) === this.#lines.get(id)?.dataset.from);
    for (const id of before) if (!isCurrent(id)) this.#remove(id);
    this.#mode = mode;
    this.#isFiltered = filtered;
    this.element.hidden = mode === 'off';
    for (const line of lines) this.add(line);
    refill(this.#controls, mode, () => [
      mode === 'on' && this.#messageForm(),
      this.#phrases(phrases, mode === 'phrases'),
    ]);
    // An error from sending no longer holds once the server answers again.
    this.#controls.querySelector('.error')?.replaceChildren();
    this.showCircle();
    this.#markRead();
    await this.#showMuted();
  }

  /** Call it when the chat has changed. Calls that come close together share one read. */
  async reread() {
    this.#isStale = true;
    if (this.#isRereading) return;
    this.#isRereading = true;
    try {
      while (this.#isStale) {
        this.#isStale = false;
        await this.load();
        const pause = (this.room.presence?.spectators ?? 0) * PAUSE_PER_SPECTATOR_MS;
        await new Promise((resume) => setTimeout(resume, pause));
      }
    } finally {
      this.#isRereading = false;
    }
  }

  showCircle() {
    const { seat, state } = this.room;
    fill(this.#circle, t(`circle.${state?.result ? 'everyone' : seat === null ? 'spectators' : 'players'}`));
  }

  /** @param {Wire.ChatLine} line */
  add(line) {
    const { id, from } = line;
    this.#authors.add(from.id);
    if (this.#lines.has(id)) return;
    const openMenu = async () =>
      (await import('./mutes.js')).openAuthorMenu({ ...line, text: words(line) }, this.room.match.id, () =>
        this.load(),
      );
    const name = h('bdi', from.name);
    const author = isMe(from) ? h('strong', name) : h('button.author', { onclick: openMenu }, name);
    const at = Date.parse(line.created_at);
    const shown = h(
      'p',
      { 'data-id': id, 'data-from': JSON.stringify(from), 'data-at': at },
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

  /** @param {Wire.ChatLine} line */
  receive(line) {
    if (this.#isFiltered && this.room.seat === null) return this.reread();
    // A spectator's socket is nobody's, so the server can't leave a muted author out. On a seat's, the mute is lifted.
    if (this.#blocks.some(({ player }) => player.id === line.from.id)) {
      this.#authors.add(line.from.id);
      return this.room.seat === null ? this.#showMuted() : this.load();
    }
    this.add(line);
    this.#markRead(!isMe(line.from));
  }

  /** Tells the server how far the reader has read, if that is news. With chat turned off, there is nothing to read. */
  #markRead(hasNewLine = false) {
    const { id } = this.room.match;
    const isReading = !document.hidden && (this.#isInView || this.#mode === 'off');
    if (this.signal.aborted || this.room.seat === null || !this.#mode) return;
    setChatInView(isReading ? id : '');
    const line = this.#log.lastElementChild?.getAttribute('data-id');
    const mark = line ?? (this.#mode === 'off' ? 'all' : this.#marked);
    if (!isReading || mark === this.#marked || !(hasNewLine || rooms.get(id)?.unread)) return;
    this.#marked = mark;
    api('PUT', `${this.path}/read`, { body: { line }, repeatable: true }).catch(() => (this.#marked = ''));
  }

  async #showMuted() {
    const { players } = this.room.state ?? this.room.match;
    const isHere = (/** @type {string} */ id) => this.#authors.has(id) || players.some((player) => player?.id === id);
    const here = this.#blocks.filter(({ player }) => isHere(player.id));
    const mutes = here.length ? await import('./mutes.js') : null;
    refill(this.#muted, here, () => here.map((block) => mutes?.mutedItem(block, () => this.load())));
  }

  /** @param {string} id */
  #remove(id) {
    this.#lines.get(id)?.remove();
    this.#lines.delete(id);
  }

  /** @param {{ text: string } | { phrase: string }} body */
  async #send(body) {
    const writer = this.#writer ? session.get() : await ensureSession();
    if (!writer) throw new ApiError({ code: 'unauthorized' });
    this.add(await api('POST', this.path, { body, token: writer.token, idempotencyKey: true }));
  }

  get #draftKey() {
    return `${this.path} ${this.#writer}`;
  }

  /** Another player on this device gets a box of their own. A visitor who becomes a guest keeps theirs. */
  #followSession() {
    const isSwitch = this.#writer && session.get() && session.get()?.player.id !== this.#writer;
    this.#writer = session.get()?.player.id ?? this.#writer;
    if (isSwitch) this.#input.value = drafts.get(this.#draftKey) ?? '';
  }

  #messageForm() {
    const input = this.#input;
    const send = async () => {
      const text = input.value;
      const key = this.#draftKey;
      if (text.trim()) await this.#send({ text });
      if (drafts.get(key) === text) drafts.delete(key);
      if (input.value === text) input.value = '';
    };
    return form(send, h('div.chat-entry', input, h('button', t('chat.send'))));
  }

  /** @type {(phrases: string[], open: boolean) => HTMLElement} */
  #phrases(phrases, open) {
    const buttons = phrases.map((phrase) => button(t(`phrase.${phrase}`), () => this.#send({ phrase })));
    return h('details', { open }, h('summary', t('chat.phrases')), h('div.phrases', buttons));
  }
}
