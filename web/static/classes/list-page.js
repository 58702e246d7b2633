import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { findMyClass } from '../players/my-class.js';
import { button } from '../ui/controls.js';
import { myClasses } from './calls.js';
import { accountNotice } from './header.js';
import { newClassForm } from './new-class.js';

export const strings = ['classes/strings'];
export const styles = ['classes/classes.css'];

/** @param {Wire.ClassSummary} klass */
const classItem = ({ id, name, pupils }) =>
  h(
    'li',
    h(
      'a.item',
      { href: href(`/c/${id}`) },
      h('span.person', h('strong', h('bdi', name)), h('small', t('classes.count', { count: pupils }))),
    ),
  );

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('nav.classes'));
  if ((await findMyClass(signal))?.class) return void navigate(href('/class'), { replace: true });
  const classes = await myClasses(signal);
  const current = classes.filter(({ archived }) => !archived);
  const archived = classes.filter(({ archived }) => archived);
  const maker = h('div.slot');
  const showForm = async () => {
    const form = await newClassForm((id) => navigate(href(`/c/${id}/cards`)));
    fill(maker, h('section.card.stack', h('h2', t('classes.new')), form));
    maker.querySelector('input')?.focus();
  };
  if (current.length) fill(maker, h('div.row', button(t('classes.new'), showForm, { kind: 'primary', icon: 'plus' })));
  else await showForm();
  return h(
    'div.page.class',
    h(
      'header.stack.tight',
      h('h1', t('nav.classes')),
      h('p.muted', t('classes.about')),
      !classes.length &&
        h(
          'div.row',
          h('a.button', { href: href('/card') }, t('classes.pupil')),
          !session.get()?.player.account &&
            h('a.button.quiet', { href: href('/account', { next: '/classes' }) }, t('classes.signIn')),
        ),
      classes.length > 0 && accountNotice(),
    ),
    current.length > 0 && h('section.card', h('ul.list', current.map(classItem))),
    maker,
    archived.length > 0 &&
      h('details', h('summary', t('classes.archived.list')), h('div.card', h('ul.list', archived.map(classItem)))),
  );
}
