// Challenges and seeks. These need the `games` and `players` strings.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from '../ui/controls.js';
import { describeSetup } from '../setup/describe.js';
import { learn } from './events.js';
import { isMe, mark } from '../ui/accounts.js';

/** @param {{ game: string, rated: boolean, clock: Wire.Clock | null, rules?: Record<string, Wire.OptionValue>, start?: unknown }} wish */
export const describeWish = (wish) =>
  [
    t(`game.${wish.game}`),
    t(wish.rated ? 'rated' : 'friendly'),
    describeSetup(wish.rated ? { ...wish, rules: {} } : wish),
    wish.start && t('challenge.start'),
  ]
    .filter(Boolean)
    .join(' · ');

/** An open one, with the buttons that answer it. @param {Wire.Challenge} challenge */
export function challengeItem(challenge) {
  const { id, from, to, bot } = challenge;
  /** @type {(method: string, path: string) => () => Promise<void>} */
  const send = (method, path) => async () => learn(await api(method, path, { repeatable: true }), true);
  const [accept, dismiss] = [send('POST', `/challenges/${id}/accept`), send('DELETE', `/challenges/${id}`)];
  const mine = isMe(from);
  const title = !to
    ? t(bot ? 'seek.nobody' : 'seek.looking')
    : t(mine ? 'challenge.sent' : 'challenge.received', { name: (mine ? to : from).name });
  return h(
    'div.item.wraps',
    h(
      'span',
      h('strong', title, ' ', to && mark(mine ? to : from)),
      h('small', describeWish(to ? challenge : { ...challenge, rules: {} })),
    ),
    h(
      'div.row',
      !mine && button(t('challenge.accept'), accept, { kind: 'primary' }),
      bot ? button(t('seek.bot', { level: bot }), accept, { kind: 'primary' }) : null,
      button(t(mine ? 'cancel' : 'challenge.decline'), dismiss),
    ),
  );
}
