import { errorText, site, syncCookie } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button } from '../ui/controls.js';
import { blocksCard, botsCard, dataCard, devicesCard, passwordCard } from './account-cards.js';
import { findMyClass } from './my-class.js';
import { newCodeView, recoveryCard } from './recovery-cards.js';
import { registrationCard, signInCard } from './sign-in-forms.js';
import { followUp } from './sign-in.js';
import { askToSignOut, mergeOffer, playersCard } from './switching.js';
import { tokensCard } from './tokens-card.js';

export const strings = [
  'ui/strings',
  'players/strings',
  'players/strings/account',
  'players/strings/device',
  'players/strings/tokens',
];
export const styles = ['players/players.css'];

/** @typedef {import('../lib/dom.js').Child} Child */

/**
 * Cards that need the server. The page doesn't wait for them, since signing out must work offline.
 * @type {(signal: AbortSignal, ...cards: (() => Promise<Child>)[]) => Child}
 */
const fetched = (signal, ...cards) =>
  cards.map((card) => {
    const slot = h('div.slot');
    /** @param {unknown} error */
    const showFailure = (error) => {
      fill(slot, h('p.error', errorText(error)));
      addEventListener('online', load, { once: true, signal });
    };
    const load = () => card().then((content) => fill(slot, content), showFailure);
    load();
    return slot;
  });

const hasFollowUp = () =>
  followUp.playerId === session.get()?.player.id && Boolean(followUp.recoveryCode ?? followUp.guestId);

/** What the reader must see or answer after signing in. @param {() => void} redraw */
async function followUpCards(redraw) {
  if (!hasFollowUp()) return null;
  /** @param {'recoveryCode' | 'guestId'} name */
  const finish = (name) => () => {
    delete followUp[name];
    redraw();
  };
  // If no code came, the recovery card says that there is none.
  const code = await followUp.recoveryCode?.catch(() => void delete followUp.recoveryCode);
  const contents = [
    code && newCodeView(code, finish('recoveryCode')),
    followUp.guestId && mergeOffer(followUp.guestId, finish('guestId')),
  ];
  return contents.filter(Boolean).map((content) => h('section.card.stack.follow-up', content));
}

/** `?room=`, `?class=` or an admin or class page's `?next=` is where to go once signed in. @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  setTitle(t('nav.account'));
  const current = session.get();
  const room = query.get('room');
  const klass = query.get('class');
  const nextPath = /^\/(admin|c|classes)(\/[\w-]+)*(\?[\w=&-]*)?$/.exec(query.get('next') ?? '')?.[0];
  const next = room ? `/r/${encodeURIComponent(room)}` : klass ? `/c/${encodeURIComponent(klass)}` : nextPath;
  const redraw = () => navigate(href('/account', { room, class: klass, next: nextPath }), { replace: true });
  const goOn = () => (next && session.get() && !hasFollowUp() ? navigate(href(next), { replace: true }) : redraw());
  const title = h('bdi', current?.player.account ? current.player.name : t('nav.account'));
  session.watch(() => {
    const now = session.get();
    // A sign-in sets its follow-up just after the session.
    if (now?.token !== current?.token) queueMicrotask(goOn);
    else if (now?.player.account) fill(title, now.player.name);
  }, signal);

  const heading = h(
    'div.row.spread',
    h('h1.person', title),
    h(
      'div.row',
      current?.player.account && h('a.button', { href: href(`/p/${current.player.id}`) }, t('account.profile')),
      current && button(t('account.signOut'), () => askToSignOut(current)),
    ),
  );
  const columns = current?.player.account
    ? accountColumns(current, signal, redraw)
    : guestColumns(current, signal, Boolean(current && klass));
  return h('div.page', heading, await followUpCards(goOn), h('div.columns', columns));
}

/** @type {(guest: Wire.Session | null, signal: AbortSignal, cameToRegister: boolean) => Child} */
function guestColumns(guest, signal, cameToRegister) {
  // A pupil is their class's until it is archived.
  const inClass = findMyClass(signal).then((answer) => answer?.class?.archived === false);
  const registration = async () => !(await inClass) && registrationCard();
  const own = guest ? [blocksCard, async () => dataCard(guest, !(await inClass))] : [];
  const signingIn = [playersCard(signal), signInCard()];
  if (cameToRegister) {
    return [h('div.stack', fetched(signal, registration)), h('div.stack', signingIn, fetched(signal, ...own))];
  }
  return [h('div.stack', signingIn), h('div.stack', fetched(signal, registration, ...own))];
}

/** @type {(current: Wire.Session, signal: AbortSignal, redraw: () => void) => Child} */
function accountColumns(current, signal, redraw) {
  const { player } = current;
  // A token that this device has just replaced is revoked first, and a new code is stored first.
  const devices = () => syncCookie().then(devicesCard, devicesCard);
  const recovery = () => Promise.allSettled([followUp.recoveryCode]).then(() => recoveryCard(player.name));
  const bots = () => site().then(({ registration }) => botsCard(registration));
  return [
    h('div.stack', playersCard(signal), fetched(signal, devices), passwordCard(player.name, redraw)),
    h('div.stack', fetched(signal, recovery, bots, tokensCard, blocksCard), dataCard(current)),
  ];
}
