// Challenges and seeks. These need setup/strings, ui/strings and challenges/strings, and every game loaded.
import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { describeSetup } from '../setup/describe.js';
import { accountBadge, isMe } from '../ui/accounts.js';
import { button } from '../ui/controls.js';

/** @param {Parameters<typeof describeSetup>[0] & { rated: boolean }} setup */
export const describeChallenge = (setup) =>
  [gameName(setup.game), t(setup.rated ? 'rated' : 'friendly'), describeSetup(setup)].join(' · ');

/**
 * An open one, with the buttons that answer it.
 * @param {Wire.Challenge} challenge
 * @param {(challenge: Wire.Challenge, own: boolean) => void} update Given the server's answer.
 */
export function challengeItem(challenge, update) {
  const { id, from, to, bot } = challenge;
  /** @type {(method: string, path: string) => () => Promise<void>} */
  const send = (method, path) => async () => update(await api(method, path, { repeatable: true }), true);
  const accept = send('POST', `/challenges/${id}/accept`);
  const dismiss = send('DELETE', `/challenges/${id}`);
  const mine = isMe(from);
  const title = !to
    ? t(bot ? 'seek.nobody' : 'seek.looking')
    : t(mine ? 'challenge.sent' : 'challenge.received', { name: (mine ? to : from).name });
  return h(
    'div.item.wraps',
    h(
      'span',
      h('strong', title, ' ', to && accountBadge(mine ? to : from)),
      h('small', describeChallenge(to ? challenge : { ...challenge, rules: {} })),
    ),
    h(
      'div.row',
      !mine && button(t('challenge.accept'), accept, { kind: 'primary' }),
      bot ? button(t('seek.bot', { level: bot }), accept, { kind: 'primary' }) : null,
      button(t(mine ? 'cancel' : 'challenge.decline'), dismiss),
    ),
  );
}
