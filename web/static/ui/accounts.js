// Players' links, account badges and ratings. These need ui/strings.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { session } from '../lib/storage.js';

/** @param {Wire.Player | null | undefined} player */
export const isMe = (player) => Boolean(player) && player?.id === session.get()?.player.id;

export const hasAccount = () => Boolean(session.get()?.player.account);

/** A badge, so that no name can imitate it. @param {Wire.Player} player */
export const accountBadge = ({ account }) =>
  account ? h('span.badge', { class: account === 'person' ? 'good' : null }, t(`mark.${account}`)) : null;

/** @param {Wire.Player} player */
export const playerLink = (player) => h('a', { href: href(`/p/${player.id}`) }, h('bdi', player.name));

/** @param {{ rating: number, provisional: boolean }} rating */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? '?' : ''}`;

/** @param {number} change */
export const changeText = (change) => (change < 0 ? `−${-change}` : `+${change}`);
