// Where a pupil waits for whatever their class does next.
import { ApiError, api, errorText } from '../lib/api.js';
import { fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { myClass } from '../players/my-class.js';
import { askToSignOut } from '../players/switching.js';
import { button } from '../ui/controls.js';
import { showError } from '../ui/notices.js';
import { activityPath, followClass, goToActivity } from './follow.js';

export const strings = ['inbox/strings', 'players/strings/account', 'classes/strings/pupil'];
export const styles = ['classes/classes.css'];

const toCard = () => void navigate(href('/card'), { replace: true });

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  const current = session.get();
  if (!current) return toCard();
  setTitle(t('nav.class'));
  // Loaded ahead, since signing out leads to that page and must work with no connection.
  loadPart(() => import('./card-sign-in-page.js')).catch(console.warn);
  const redraw = () => navigate(href('/class'), { replace: true });
  session.watch(() => session.get()?.token === current.token || redraw(), signal);
  // A pupil who opens this address goes on to the class's game. One who comes from another page may want to sign out.
  const isFirstPage = !document.querySelector('main > *');
  let banNotice = '';
  try {
    await followClass();
    if (isFirstPage) await goToActivity(myClass(), true);
  } catch (error) {
    // Signing out must work with no connection.
    if (!myClass()) throw error;
    if (error instanceof ApiError && error.problem.cause === 'banned') banNotice = errorText(error);
  }
  if (!myClass()) {
    const card = h('a.button.primary', { href: href('/card') }, t('card.title'));
    return h('div.page.narrow.empty', h('h1', t('nav.class')), h('p', t('pupil.none')), card);
  }

  const heading = h('h1.person');
  const className = h('bdi.muted.person');
  const now = h('section.card.stack.now', { role: 'status' });
  const meanwhile = h('h2', t('pupil.meanwhile'));
  const draw = () => {
    const answer = myClass();
    const name = session.get()?.player.name;
    if (!answer || !name) return;
    fill(heading, h('bdi', name));
    fill(className, answer.class?.name);
    meanwhile.hidden = Boolean(answer.class?.archived);
    refill(now, [answer.room, answer.tournament, answer.class?.archived], () =>
      banNotice ? h('p', banNotice) : activity(answer),
    );
  };
  addEventListener('classchange', draw, { signal });
  session.watch(draw, signal);
  draw();
  return h(
    'div.page.narrow',
    h(
      'header.stack.tight',
      h(
        'div.pupil-bar',
        className,
        button(t('account.signOut'), () => askToSignOut(current)),
      ),
      heading,
    ),
    now,
    h(
      'section.stack.tight',
      meanwhile,
      h(
        'div.row',
        h('a.button', { href: href('/') }, t('pupil.practise')),
        h('a.button', { href: href('/puzzles') }, t('nav.puzzles')),
        h('a.button', { href: href('/history') }, t('pupil.games')),
      ),
      classmateList(signal),
    ),
  );
}

/** @param {Wire.MyClass} answer */
function activity(answer) {
  const path = activityPath(answer);
  if (!path && answer.class?.archived) return [h('h2', t('pupil.archived')), h('p', t('pupil.archived.how'))];
  if (!path) return [h('h2', t('pupil.wait')), h('p', t('pupil.wait.how'))];
  const [title, go] = answer.room
    ? [t('pupil.game'), t('pupil.game.go')]
    : [answer.tournament?.name, t('pupil.tournament.go')];
  return [h('h2.person', h('bdi', title)), h('a.button.primary', { href: href(path) }, go)];
}

/** The names are fetched when the list is opened. @param {AbortSignal} signal */
function classmateList(signal) {
  const names = h('div.pairing');
  const load = async () => {
    /** @type {Wire.MyClass} */
    const { classmates } = await api('GET', '/me/class', { signal });
    const others = classmates.filter(({ id }) => id !== session.get()?.player.id);
    fill(
      names,
      others.map((player) => button(h('bdi.person', player.name), () => challenge(player))),
    );
  };
  const list = h('details', h('summary', t('pupil.challenge')), names);
  list.addEventListener('toggle', () => list.open && load().catch(showError));
  return list;
}

/** @param {Wire.Player} classmate */
async function challenge({ id, name }) {
  const [{ askForGame }, { propose }] = await Promise.all([
    import('../challenges/dialog.js'),
    import('../inbox/model.js'),
    loadPart(async () => ({ strings: ['setup/strings', 'setup/strings/fields', 'challenges/strings'] })),
  ]);
  await askForGame(t('challenge.title', { name }), false, (setup) => propose('/challenges', { ...setup, to: id }));
}
