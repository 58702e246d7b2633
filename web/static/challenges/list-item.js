// Challenges and seeks. These need setup/strings, ui/strings and challenges/strings, and every game loaded.
import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { describeSetup } from '../setup/describe.js';
import { accountBadge, isMe } from '../ui/accounts.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';

/** @param {Parameters<typeof describeSetup>[0] & { rated: boolean }} setup */
export const describeChallenge = (setup) =>
  [gameName(setup.game), t(setup.rated ? 'rated' : 'friendly'), describeSetup(setup)].join(' · ');

/** What a challenge says to its target. @param {Wire.Challenge} challenge */
export function receivedText({ from: { name }, fixture }) {
  if (!fixture) return t('challenge.received', { name });
  const { opponent } = fixture;
  return opponent ? t('challenge.fixture', { name, opponent: opponent.name }) : t('challenge.seat', { name });
}

/** Asks first, since a fixture that is called off can't be set again by its players. @param {string} label */
export const confirmCallOff = (label) => confirmAction(t('challenge.off.title'), t('challenge.off.text'), label);

/**
 * An open one, with the buttons that answer it.
 * @param {Wire.Challenge} challenge
 * @param {(challenge: Wire.Challenge, own: boolean) => void} update Given the server's answer.
 */
export function challengeItem(challenge, update) {
  const { id, from, to, bot, fixture } = challenge;
  /** @type {(method: string, path: string) => () => Promise<void>} */
  const send = (method, path) => async () => update(await api(method, path, { repeatable: true }), true);
  const accept = send('POST', `/challenges/${id}/accept`);
  const dismiss = send('DELETE', `/challenges/${id}`);
  const decline = async () => {
    if (!fixture || (await confirmCallOff(t('challenge.decline')))) await dismiss();
  };
  const mine = isMe(from) && !fixture;
  const title = !to
    ? t(bot ? 'seek.nobody' : 'seek.looking')
    : mine
      ? t('challenge.sent', { name: to.name })
      : receivedText(challenge);
  return h(
    'div.item.wraps',
    h(
      'span',
      h('strong', title, ' ', to && !fixture && accountBadge(mine ? to : from)),
      h(
        'small',
        describeChallenge(to ? challenge : { ...challenge, rules: {} }),
        challenge.public && ` · ${t('challenge.public')}`,
      ),
    ),
    h(
      'div.row',
      // The room shows whether the opponent is there, before a seat is taken.
      fixture && h('a.button.primary', { href: href(`/r/${fixture.room}`) }, t('challenge.open')),
      !mine && !fixture && button(t('challenge.accept'), accept, { kind: 'primary' }),
      bot ? button(t('seek.bot', { level: bot }), accept, { kind: 'primary' }) : null,
      mine ? button(t('cancel'), dismiss) : button(t('challenge.decline'), decline),
    ),
  );
}
