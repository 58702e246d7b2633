// The dialog that reads a class list, previews the names, and enters them as pupils.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { button, field, form, select } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { showError } from '../ui/notices.js';
import { issueCards } from './cards.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

/** @type {(list: Blob, columns?: string) => Promise<Wire.ClassList>} */
const read = (list, columns) => api('POST', '/class-lists', { body: list, query: { columns }, repeatable: true });

/** @param {LiveTournament} live */
export function openClassDialog(live) {
  const stage = h('div');
  const pasted = h('textarea', { rows: 8, required: true, spellcheck: 'false' });
  const file = h('input', {
    type: 'file',
    accept: '.csv,.tsv,.txt,text/*',
    onchange: () => source.dispatchEvent(new Event('submit', { cancelable: true })),
  });
  file.addEventListener('input', () => (pasted.required = !file.files?.length));
  const back = () => {
    fill(stage, source);
    pasted.focus();
  };
  const submit = async () => {
    const list = file.files?.[0] ?? new Blob([pasted.value]);
    file.value = '';
    pasted.required = true;
    fill(stage, preview(live, list, await read(list), back));
    stage.querySelector('textarea')?.focus({ preventScroll: true });
  };
  const source = form(
    submit,
    field(t('class.paste'), pasted, t('class.paste.hint')),
    field(t('class.file'), file),
    h('button.primary', t('class.read')),
  );
  openDialog(t('organiser.class'), stage);
  back();
}

/** @type {(live: LiveTournament, list: Blob, first: Wire.ClassList, back: () => void) => HTMLElement} */
function preview(live, list, first, back) {
  const remarks = h('div.stack.tight');
  const go = h('button.primary');
  const typed = () => names.value.split('\n').filter((line) => line.trim());
  const count = () => fill(go, t('class.enter', { count: typed().length }));
  const names = h('textarea', { rows: 8, required: true, spellcheck: 'false', oninput: count });
  const show = (/** @type {Wire.ClassList} */ { names: found, doubts, skipped }) => {
    names.value = found.join('\n');
    const lines = skipped.map(({ line, text, reason }) =>
      h('li', t('class.line', { line, why: t(`skip.${reason}`) }), ' ', h('bdi', text)),
    );
    fill(
      remarks,
      doubts.map((doubt) => h('p.notice', t(`doubt.${doubt}`))),
      lines.length > 0 &&
        h(
          'details',
          { open: lines.length < 6 },
          h('summary', t('class.skipped', { count: lines.length })),
          h('ul', lines),
        ),
    );
    count();
  };
  show(first);

  const reread = () =>
    read(
      list,
      choosers
        .map(({ value }) => value)
        .filter(Boolean)
        .join(','),
    ).then(show, showError);
  const columns = first.columns.map((label, at) => /** @type {[string, string]} */ ([String(at + 1), label]));
  const choosers = [
    select(columns, String(first.name_columns[0]), reread),
    select([['', '—'], ...columns], String(first.name_columns[1] ?? ''), reread),
  ];
  const choice = h('div.row', field(t('class.column'), choosers[0]), field(t('class.column.next'), choosers[1]));

  /**
   * Kept, so that if the cards fail a second press doesn't enter the class twice.
   * @type {Wire.Pupils | undefined}
   */
  let entered;
  const submit = async () => {
    const { id } = live.tournament;
    entered ??= /** @type {Wire.Pupils} */ (
      await api('POST', `${live.path}/pupils`, { body: { names: typed() }, idempotencyKey: true })
    );
    await issueCards(
      id,
      entered.players.map((player) => player.id),
    );
    await navigate(href(`/t/${id}/cards`));
  };
  return form(
    submit,
    field(t('class.names'), names, t('class.names.hint')),
    columns.length > 1 && choice,
    remarks,
    h('div.row.end', button(t('class.back'), back), go),
  );
}
