// Makes the first administrator. The secret stays in the fragment until it is used, so that a reload keeps it.
import { ApiError, api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { signOut } from '../players/device.js';
import { newAccountFields, typed } from '../players/fields.js';
import { newCodeView } from '../players/recovery-cards.js';
import { signInForm } from '../players/sign-in-forms.js';
import { followUp, register } from '../players/sign-in.js';
import { button, form } from '../ui/controls.js';

export const strings = ['admin/strings/setup', 'players/strings/account', 'players/strings/device'];
export const styles = ['admin/admin.css', 'players/players.css'];

/** @param {unknown} error */
const isLinkSpent = (error) => error instanceof ApiError && error.problem.cause === 'setup_link_over';

/** @type {(title: string, ...content: import('../lib/dom.js').Children) => import('../lib/dom.js').Child} */
function titled(title, ...content) {
  setTitle(title);
  return [h('h1', title), content];
}

const spentLinkView = () =>
  titled(
    t('firstAdmin.over'),
    h(
      'section.card.stack.admin-words',
      h('p', t('cause.setup_link_over')),
      h('p', t('firstAdmin.again')),
      h('p', t('firstAdmin.command'), ' ', h('code', 'melonpit players appoint NAME administrator')),
      h('a.button', { href: href('/admin') }, t('firstAdmin.signIn')),
    ),
  );

/** Appoints the account that plays. A try whose answer was lost may have done that already. @param {string} secret */
async function promote(secret) {
  const isAdministrator = async () => (await api('GET', '/me')).role === 'administrator';
  if (await isAdministrator()) return;
  await api('POST', '/administrators', { body: { secret }, repeatable: true }).catch(async (error) => {
    if (!isLinkSpent(error) || !(await isAdministrator())) throw error;
  });
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  const secret = location.hash.slice(1);
  const page = h('div.page.narrow', { tabindex: -1 });
  let isWorking = false;

  /** @param {import('../lib/dom.js').Child} view */
  function show(view) {
    fill(page, view);
    page.focus();
  }

  async function finish() {
    if (signal.aborted) return;
    rewriteAddress(href('/setup'));
    const goOn = () => {
      delete followUp.recoveryCode;
      navigate(href('/admin'), { replace: true });
    };
    // If no code came, the account page says that there is none.
    const code = await followUp.recoveryCode?.catch(() => null);
    if (code) show(titled(t('firstAdmin.title'), h('section.card.stack', newCodeView(code, goOn))));
    else goOn();
  }

  /** @param {{ name: string, password: string }} [newAccount] */
  async function spendLink(newAccount) {
    isWorking = true;
    try {
      if (newAccount) await register(newAccount.name, newAccount.password, { setupSecret: secret });
      await promote(secret);
    } catch (error) {
      isWorking = false;
      if (isLinkSpent(error)) return show(spentLinkView());
      if (newAccount && session.get()?.player.account) show(formView());
      throw error;
    }
    await finish();
  }

  /** @param {Wire.Session} current */
  const accountCard = (current) =>
    h(
      'section.card.admin-words',
      form(
        () => spendLink(),
        h('p', t('firstAdmin.promote.about', { name: current.player.name })),
        h('button.primary', t('firstAdmin.promote')),
        button(t('account.signOut'), () => signOut(current), { kind: 'quiet' }),
      ),
    );

  /** @param {Wire.Player} [guest] */
  const newAccountCards = (guest) => [
    h(
      'section.card',
      form(
        (data) => spendLink({ name: typed(data, 'name'), password: typed(data, 'password') }),
        h('p', t('firstAdmin.about'), ' ', guest && t('account.keeps')),
        newAccountFields(guest),
        h('button.primary', t('firstAdmin.make')),
      ),
    ),
    h(
      'details',
      h('summary', t('players.haveAccount')),
      h('section.card.stack', h('p', t('firstAdmin.another')), signInForm()),
    ),
  ];

  function formView() {
    const current = session.get();
    const cards = current?.player.account ? accountCard(current) : newAccountCards(current?.player);
    return titled(t('firstAdmin.title'), cards);
  }

  try {
    await api('POST', '/administrators', { body: { secret, check_only: true }, token: '', repeatable: true, signal });
  } catch (error) {
    if (!isLinkSpent(error)) throw error;
    return h('div.page.narrow', spentLinkView());
  }
  session.watch(() => isWorking || show(formView()), signal);
  fill(page, formView());
  return page;
}
