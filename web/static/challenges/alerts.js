import { gameName } from '../games/index.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href, sitePath } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { isMe } from '../ui/accounts.js';
import { iconButton } from '../ui/controls.js';
import { toast } from '../ui/notices.js';
import { playSound } from '../ui/sound.js';
import { challengeItem } from './list-item.js';

export const strings = ['setup/strings', 'ui/strings', 'challenges/strings'];
export const styles = ['challenges/alerts.css'];

const MAX_SHOWN = 3;

/** Cards in the corner of any page: a challenge, a game that has begun, a turn. */
export class Alerts {
  #corner = h('div.alerts.no-print', { role: 'status' });
  /** By the id of the challenge or the room. @type {Map<string, HTMLElement>} */
  #cards = new Map();
  /** The challenges that this tab has made. @type {Set<string>} */
  #askedHere = new Set();

  /**
   * @param {ReadonlyMap<string, Wire.RoomSummary>} games The reader's games in progress, by room.
   * @param {(challenge: Wire.Challenge, own: boolean) => void} updateChallenge
   */
  constructor(games, updateChallenge) {
    this.games = games;
    this.updateChallenge = updateChallenge;
    document.body.append(this.#corner);
    addEventListener('pagechange', () => {
      this.#corner.hidden = this.#isPlaying;
      const path = sitePath(location.pathname);
      // The lobby lists challenges itself.
      for (const id of this.#cards.keys())
        if (path === `/r/${id}` || (path === '/lobby' && !games.has(id))) this.dismiss(id);
    });
  }

  /** No card covers, and nothing takes the reader from, a game that they are playing. */
  get #isPlaying() {
    return [...this.games.keys()].some((id) => sitePath(location.pathname) === `/r/${id}`);
  }

  /** @type {(id: string, content: HTMLElement) => void} */
  #show(id, content) {
    this.dismiss(id);
    const close = iconButton('close', t('close'), () => this.dismiss(id));
    this.#cards.set(id, this.#corner.appendChild(h('div.card.alert', content, close)));
    if (this.#corner.hidden) toast(content.querySelector('strong')?.firstChild?.textContent ?? '');
    if (this.#cards.size > MAX_SHOWN) this.dismiss([...this.#cards.keys()][0]);
  }

  /** @param {string} id */
  dismiss(id) {
    this.#cards.get(id)?.remove();
    this.#cards.delete(id);
    this.#corner.hidden = this.#isPlaying;
  }

  dismissAll() {
    for (const id of this.#cards.keys()) this.dismiss(id);
  }

  /** @type {(challenge: Wire.Challenge, own: boolean) => void} */
  challengeChanged(challenge, own) {
    const { id, from, to, status, room } = challenge;
    const path = sitePath(location.pathname);
    this.dismiss(id);
    if (status === 'open') {
      if (own) this.#askedHere.add(id);
      if (!isMe(from)) playSound('turn');
      // One's own challenge, made elsewhere or long ago, needs no card; a seek does, since it ends with the page.
      if (path !== '/lobby' && (own || !to || !isMe(from)))
        this.#show(id, challengeItem(challenge, this.updateChallenge));
    } else if (room && path !== `/r/${room}`) {
      playSound('turn');
      const awaited = isMe(from) && (this.#askedHere.has(id) || !document.hidden);
      if (own || (awaited && !this.#isPlaying)) navigate(href(`/r/${room}`));
    } else if (status === 'declined' && to && isMe(from)) toast(t('challenge.declined', { name: to.name }));
    else if (status === 'expired' && isMe(from)) toast(t(to ? 'challenge.expired' : 'seek.expired'));
  }

  /** @type {(id: string, change: 'started' | 'turn') => void} */
  gameChanged(id, change) {
    const room = this.games.get(id);
    if (!room) return;
    const name = room.players.find((player) => !isMe(player))?.name ?? '';
    const words = h('span', h('strong', t(`alert.${change}`, { name })), h('small', gameName(room.game)));
    this.#show(id, h('div.item', words, h('a.button.primary', { href: href(`/r/${id}`) }, t('alert.go'))));
  }
}
