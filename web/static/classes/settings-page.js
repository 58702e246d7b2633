// A class's name, its rules, its teachers and its end.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { isMe } from '../ui/accounts.js';
import { button, checkbox, chips, field, form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { fetchClass } from './calls.js';
import { forgetCodes } from './codes.js';
import { classHeader } from './header.js';
import { classNameInput } from './new-class.js';
import { signInFirst } from './sign-in-first.js';

export const strings = ['classes/strings'];
export const styles = ['classes/classes.css'];

const CHAT = ['phrases', 'free', 'off'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params: { id }, signal }) {
  if (!session.get()) return signInFirst();
  const klass = await fetchClass(id, signal);
  const header = h('div.slot', classHeader(klass, 'settings'));
  /** @param {Partial<Wire.Class>} body */
  const change = async (body) => {
    await api('PATCH', `/classes/${id}`, { body, repeatable: true });
    // A co-teacher may have changed the rest.
    Object.assign(klass, await fetchClass(id, signal));
    fill(header, classHeader(klass, 'settings'));
  };
  return h(
    'div.page.class',
    header,
    h('div.grid', rulesCard(klass, change), h('div.stack', teachersCard(klass), endCard(klass, change))),
  );
}

/** @typedef {(klass: Wire.Class, change: (body: Partial<Wire.Class>) => Promise<void>) => HTMLElement} Card */

/** @type {Card} */
function rulesCard(klass, change) {
  const fields = h('div.stack');
  /** Only what was touched is sent, so that a co-teacher's change stands. @type {Record<string, string | boolean>} */
  let touched = {};
  const draw = () => {
    touched = {};
    const name = classNameInput(klass.name);
    name.addEventListener('input', () => (touched.name = name.value));
    fill(
      fields,
      field(t('classes.name'), name),
      chips(
        t('classes.chat'),
        CHAT.map((chat) => [chat, t(`classes.chat.${chat}`)]),
        klass.chat,
        (chat) => (touched.chat = chat),
      ),
      h(
        'div',
        checkbox(t('classes.open'), klass.open_play, (on) => (touched.open_play = on)),
        h('small', t('classes.open.hint')),
      ),
    );
  };
  const saveButton = h('button.primary', t('save'));
  const save = async () => {
    await change(touched);
    draw();
    saveButton.focus();
    toast(t('classes.saved'));
  };
  draw();
  return h('section.card', form(save, fields, saveButton));
}

/** @param {Wire.Player} teacher */
const removalLabel = (teacher) => t(isMe(teacher) ? 'classes.teacher.leave' : 'classes.remove');

/** @param {Wire.Class} klass */
function teachersCard({ id, teachers }) {
  const list = h('ul.list');
  const name = h('input', { required: true, autocomplete: 'off', autocapitalize: 'none' });
  const refresh = async () => draw((await fetchClass(id)).teachers);
  /** @param {Wire.Player} teacher */
  const remove = async (teacher) => {
    const question = t(isMe(teacher) ? 'classes.teacher.leave.asks' : 'classes.teacher.remove.asks', {
      name: teacher.name,
    });
    if (!(await confirmAction(teacher.name, question, removalLabel(teacher)))) return;
    await api('DELETE', `/classes/${id}/teachers/${teacher.id}`);
    if (isMe(teacher)) return navigate(href('/classes'), { replace: true });
    await refresh();
    name.focus();
  };
  /** @param {Wire.Player[]} all */
  const draw = (all) =>
    fill(
      list,
      all.map((teacher) => {
        const control = all.length > 1 && button(removalLabel(teacher), () => remove(teacher), { kind: 'quiet' });
        return h('li.item', h('strong.person', h('bdi', teacher.name)), control);
      }),
    );
  const add = async () => {
    await api('POST', `/classes/${id}/teachers`, { body: { name: name.value.trim() }, idempotencyKey: true });
    name.value = '';
    await refresh();
  };
  draw(teachers);
  return h(
    'section.card.stack.tight',
    h('h2', t('classes.teachers')),
    list,
    form(add, h('div.row.bottom', field(t('classes.teacher.name'), name), h('button', t('classes.add.go')))),
    h('small', t('classes.teacher.hint')),
  );
}

/** @type {Card} */
function endCard(klass, change) {
  const label = () => t(klass.archived ? 'classes.restore' : 'classes.archive');
  const archive = button(label(), async () => {
    await change({ archived: !klass.archived });
    fill(archive, label());
    toast(t('classes.saved'));
  });
  const erase = async () => {
    const question = t('classes.delete.asks', { name: klass.name, count: klass.pupils.length });
    if (!(await confirmAction(t('classes.delete'), question, t('classes.delete.yes')))) return;
    await api('DELETE', `/classes/${klass.id}`);
    forgetCodes(klass.pupils.map(({ player }) => player.id));
    await navigate(href('/classes'), { replace: true });
    toast(t('classes.deleted'));
  };
  return h(
    'section.card.stack.tight',
    h('h2', t('classes.end')),
    h('p.muted', t('classes.end.about')),
    h('div.row', archive, button(t('classes.delete'), erase, { kind: 'danger' })),
  );
}
