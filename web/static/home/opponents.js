// On the home page: the people whom the reader has played, each one press from the same game again.
import { gameName } from '../games/index.js';
import { challenges, propose, rooms, watch } from '../inbox/model.js';
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { lastSeen } from '../lib/last-seen.js';
import { loadPart } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { describeClock } from '../setup/describe.js';
import { accountBadge } from '../ui/accounts.js';
import { button } from '../ui/controls.js';

export const strings = ['ui/strings'];

const FIRST_SHOWN = 5;

const kept = lastSeen('opponents');

const openInbox = async () => (await loadPart(() => import('../inbox/panel.js'))).openInbox();

/** Whether the reader has `sent` this player a challenge or `received` one, or else null. @param {Wire.Opponent} opponent */
function openChallenge({ player }) {
  const open = [...challenges.values()].filter(({ fixture }) => !fixture);
  if (open.some(({ from }) => from.id === player.id)) return 'received';
  return open.some(({ to }) => to?.id === player.id) ? 'sent' : null;
}

/** Where a challenge has been sent there is no button, so a second press does nothing. @param {Wire.Opponent} opponent */
function action(opponent) {
  const challenge = openChallenge(opponent);
  if (challenge === 'sent') return h('span.badge', t('opponents.sent'));
  if (challenge === 'received') return button(t('opponents.received'), openInbox, { kind: 'primary' });
  return button(t('opponents.again'), () => propose('/challenges', { ...opponent.last_game, to: opponent.player.id }));
}

/** @type {(opponent: Wire.Opponent, all: Wire.Opponent[]) => HTMLElement} */
function opponentItem(opponent, all) {
  const { player, wins, draws, losses, last_game: game, last_played_at } = opponent;
  const hasNamesake = all.some((other) => other !== opponent && other.player.name === player.name);
  const tag = hasNamesake && h('small', `#${player.id.slice(-4)} `);
  return h(
    'li.item',
    h(
      'span.person',
      h('span', h('strong', h('bdi', player.name)), ' ', tag, accountBadge(player)),
      h('span', t('opponents.score', { wins, draws, losses })),
      h(
        'small',
        [gameName(game.game), describeClock(game.clock), game.rated && t('rated'), game.fair_start && t('rule.fair')]
          .filter(Boolean)
          .join(' · '),
      ),
      h('small', formatTime(last_played_at)),
    ),
    action(opponent),
  );
}

/** @param {{ signal: AbortSignal }} context */
export function render({ signal }) {
  const card = h('section.card.stack.tight.opponents');
  let most = FIRST_SHOWN;
  let fetchedFor = '';
  const showAll = () => {
    most = Infinity;
    draw();
  };
  const draw = () => {
    /** @type {Wire.Opponent[]} */
    const all = kept.get() ?? [];
    card.hidden = !all.length;
    refill(card, [all, all.map(openChallenge), most], () => [
      h('h2', t('opponents')),
      h(
        'ul.list',
        all.slice(0, most).map((opponent) => opponentItem(opponent, all)),
      ),
      all.length > most && button(t('more'), showAll, { kind: 'quiet' }),
    ]);
  };
  /** The list changes when a game ends, or another player takes the device. */
  const refresh = async () => {
    const token = session.get()?.token;
    const playing = [...rooms.values()].filter(({ status }) => status === 'playing').map(({ id }) => id);
    const now = String([token, playing]);
    if (!token || now === fetchedFor) return;
    fetchedFor = now;
    /** @type {Wire.OpponentList | null} */
    const list = await api('GET', '/me/opponents', { signal }).catch(() => null);
    if (now !== fetchedFor || token !== session.get()?.token) return;
    if (list) kept.set(list.opponents);
    else fetchedFor = '';
    draw();
  };
  watch(draw, signal);
  watch(refresh, signal);
  return card;
}
