// A class's list: pupils are added, renamed, moved and removed here.
import { api } from '../lib/api.js';
import { h, refill } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button, field, form, select } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { poll } from '../ui/poll.js';
import { fetchClass, myClasses } from './calls.js';
import { forgetCodes, keepCodes } from './codes.js';
import { classHeader } from './header.js';
import { loadPicker } from './new-class.js';
import { onlyFragment } from './sheet.js';
import { signInFirst } from './sign-in-first.js';

export const strings = ['classes/strings'];
export const styles = ['classes/classes.css'];

const REFRESH_MS = 5000;

/** @type {(id: string, pupils: string[]) => string} */
const cardsLink = (id, pupils) => href(`/c/${id}/cards`) + onlyFragment(pupils);

/** @param {string} [value] */
const nameInput = (value) => h('input', { value, required: true, autocomplete: 'off' });

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params: { id }, signal }) {
  if (!session.get()) return signInFirst();
  let klass = await fetchClass(id, signal);
  const list = h('section.card.stack.tight');
  /** @param {Wire.ClassPupil} pupil */
  const item = (pupil) => {
    const edit = button(h('bdi.person', pupil.label), () => openPupil(id, pupil, refresh), { kind: 'quiet' });
    if (pupil.status !== 'pupil') return h('li', edit, h('span.badge', t(`classes.status.${pupil.status}`)));
    return h('li', edit, pupil.signed_in && h('span.badge.good', t('classes.pupil.signedIn')));
  };
  const removed = h('ul.list');
  const removedBox = h('details', h('summary', t('classes.removed')), h('div.card', removed));
  const draw = () => {
    removedBox.hidden = !klass.removed.length;
    refill(removed, klass.removed, () => klass.removed.map((pupil) => removedItem(id, pupil, refresh)));
    refill(list, klass.pupils, () => [
      h('h2', t('classes.count', { count: klass.pupils.length })),
      klass.pupils.length > 0 && h('small', t('classes.pupils.how')),
      h('ol.pupils', klass.pupils.map(item)),
    ]);
  };
  const refresh = async () => {
    klass = await fetchClass(id, signal);
    draw();
  };
  draw();
  poll(refresh, REFRESH_MS, signal);

  const name = nameInput();
  const addList = async () => {
    const classListPicker = await loadPicker();
    const dialog = openDialog(
      t('classes.add'),
      classListPicker({
        label: (count) => t('classes.add.count', { count }),
        submit: (names) => addPupils(id, names, () => dialog.close()),
        known: klass.pupils.map((pupil) => pupil.name),
      }),
    );
  };
  const adding = form(
    () => addPupils(id, [name.value]),
    h(
      'div.row.bottom',
      field(t('classes.add.one'), name),
      h('button.primary', t('classes.add.go')),
      button(t('classes.add.list'), addList),
    ),
  );
  return h('div.page.class', classHeader(klass, 'pupils'), !klass.archived && adding, list, removedBox);
}

/** Adds pupils, and shows their cards. @type {(id: string, names: string[], added?: () => void) => Promise<void>} */
async function addPupils(id, names, added) {
  /** @type {Wire.Enrolment} */
  const { pupils, expires_at } = await api('POST', `/classes/${id}/pupils`, { body: { names }, idempotencyKey: true });
  keepCodes(pupils, expires_at);
  added?.();
  await navigate(
    cardsLink(
      id,
      pupils.map(({ player }) => player.id),
    ),
  );
}

/** @type {(id: string, pupil: Wire.ClassPupil, changed: () => Promise<void>) => HTMLElement} */
function removedItem(id, { player, label, status }, changed) {
  const path = `/classes/${id}/pupils/${player.id}`;
  const takeBack = async () => {
    await api('PATCH', path, { body: { class: id }, repeatable: true });
    await (status === 'pupil' ? navigate(cardsLink(id, [player.id])) : changed());
  };
  const erase = async () => {
    if (!(await confirmAction(label, t('classes.removed.erase.asks', { name: label }), t('classes.removed.erase'))))
      return;
    await api('DELETE', path, { query: { erase: 'true' } });
    await changed();
  };
  const controls = [
    button(t('classes.removed.back'), takeBack),
    button(t('classes.removed.erase'), erase, { kind: 'danger' }),
  ];
  return h('li.item.wraps', h('bdi', label), h('div.row', { role: 'group', 'aria-label': label }, controls));
}

/** @type {(id: string, pupil: Wire.ClassPupil, changed: () => Promise<void>) => Promise<void>} */
async function openPupil(id, { player, name: before, label, status }, changed) {
  const path = `/classes/${id}/pupils/${player.id}`;
  const classes = (await myClasses()).filter((each) => each.id === id || !each.archived);
  const name = nameInput(before);
  const klass = select(
    classes.map((each) => [each.id, each.name]),
    id,
  );
  const save = async () => {
    // What wasn't changed here isn't sent, so that a co-teacher's change stands.
    const body = {
      name: name.value === before ? undefined : name.value,
      class: klass.value === id ? undefined : klass.value,
    };
    if (body.name || body.class) await api('PATCH', path, { body, repeatable: !body.class });
    dialog.close();
    if (body.class) toast(t('classes.pupil.moved', { name: name.value, class: klass.selectedOptions[0].text }));
    await changed();
  };
  const remove = async () => {
    const title = t('classes.pupil.remove');
    if (!(await confirmAction(title, t('classes.pupil.remove.asks', { name: label }), t('classes.remove')))) return;
    await api('DELETE', path);
    forgetCodes([player.id]);
    dialog.close();
    await changed();
  };
  const dialog = openDialog(
    label,
    form(
      save,
      field(t('classes.pupil.name'), name),
      classes.length > 1 && field(t('classes.class'), klass, t('classes.pupil.move')),
      h('button.primary', t('save')),
    ),
    h(
      'div.row',
      status === 'pupil' && h('a.button', { href: cardsLink(id, [player.id]) }, t('classes.pupil.card')),
      button(t('classes.pupil.remove'), remove, { kind: 'danger' }),
    ),
  );
}
