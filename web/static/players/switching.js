// The account page's list of the players on this device.
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { isMembersOnly } from '../lib/members.js';
import { keptPlayers, playersHere } from '../lib/session.js';
import { session } from '../lib/storage.js';
import { waiting } from '../outbox/outbox.js';
import { accountBadge, hasAccount, isMe } from '../ui/accounts.js';
import { button, field, form } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { addGuest, mergeGuest, playAs, signOut } from './device.js';
import { listItem } from './fetched-card.js';
import { typed } from './fields.js';
import { myClass } from './my-class.js';
import { signInForm } from './sign-in-forms.js';

/** @typedef {import('../lib/session.js').KeptPlayer} KeptPlayer */

/** Asks first if something would be lost: a guest, who has no password or card, or unsent moves. @param {KeptPlayer} entry */
export async function askToSignOut(entry) {
  const { name, account } = entry.player;
  const hasCard = isMe(entry.player) && myClass();
  const losses = [
    entry.token && !account && !hasCard && t('players.remove.guest', { name }),
    waiting(entry.player.id).length > 0 && t('players.remove.unsent'),
  ].filter(Boolean);
  if (!losses.length || (await confirmAction(name, losses.join(' '), t('players.remove.yes')))) signOut(entry);
}

/** @param {Wire.Session} guest */
async function merge(guest) {
  toast(t('merge.done', { count: await mergeGuest(guest) }));
}

/** On a family's tablet the guest may well be somebody else. @param {Wire.Player} guest */
const mergeTitle = (guest) => t('merge.title', { guest: guest.name });

/** @type {(guest: Wire.Session) => string} */
const mergeQuestion = (guest) => t('merge.ask', { guest: guest.player.name, name: session.get()?.player.name ?? '' });

/** The offer to a guest who has just signed in. @type {(guestId: string, done: () => void) => import('../lib/dom.js').Child} */
export function mergeOffer(guestId, done) {
  const { token, player } = playersHere().find((kept) => kept.player.id === guestId) ?? {};
  if (!token || !player) return null;
  return [
    h('h2', mergeTitle(player)),
    h('p', mergeQuestion({ token, player })),
    h(
      'div.row',
      button(t('merge.no'), done),
      button(t('merge.yes'), () => merge({ token, player }).then(done)),
    ),
  ];
}

function askForNewPlayer() {
  if (isMembersOnly()) return void openDialog(t('account.signIn'), signInForm());
  const name = h('input', { name: 'name', autocomplete: 'off', placeholder: t('optional') });
  openDialog(
    t('players.add'),
    form(
      (data) => addGuest(typed(data, 'name').trim()),
      field(t('name'), name),
      h('button.primary', t('players.newGuest')),
    ),
    button(t('players.haveAccount'), () => openDialog(t('account.signIn'), signInForm()), { kind: 'quiet' }),
  );
}

/** @param {KeptPlayer} entry */
function playerItem(entry) {
  const { token, player } = entry;
  const guest = token && !player.account ? { token, player } : null;
  const switchTo = () => (guest ? playAs(guest) : openDialog(t('account.signIn'), signInForm(player.name)));
  const askToMerge = async () =>
    guest && (await confirmAction(mergeTitle(player), mergeQuestion(guest), t('merge.yes'))) && merge(guest);
  const controls = isMe(player)
    ? h('span.badge', t('players.current'))
    : [
        button(t(guest || player.account ? 'players.switch' : 'account.signIn'), switchTo),
        guest && hasAccount() && button(t('merge.take'), askToMerge, { kind: 'quiet' }),
        button(t('players.remove'), () => askToSignOut(entry), { kind: 'quiet' }),
      ];
  const note = !token && h('small', t(player.account ? 'players.needsPassword' : 'players.signedOut'));
  const unsent = !token && waiting(player.id).length > 0 && h('small.error', t('players.unsent'));
  return listItem([h('span', h('strong', h('bdi', player.name)), ' ', accountBadge(player)), note, unsent], controls);
}

/** @param {AbortSignal} signal */
export function playersCard(signal) {
  const list = h('ul.list');
  const element = h('section.card.stack', h('h2', t('players')), list, button(t('players.add'), askForNewPlayer));
  const draw = () => {
    const players = playersHere();
    element.hidden = players.length === 0;
    refill(list, players, () => players.map(playerItem));
  };
  keptPlayers.watch(draw, signal);
  session.watch(draw, signal);
  draw();
  return element;
}
