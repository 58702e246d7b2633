// Importing matches, and deleting them again. These need history/strings.
import { api, nullIfNotFound } from '../lib/api.js';
import { fill, h, set, uniqueId } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button, field, form } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';

const LARGEST_MIB = 8;

/** Opens a lone match, and calls `changed` whenever others may have come or gone. @param {() => unknown} changed */
export function askForImport(changed) {
  const file = h('input', { type: 'file' });
  const text = h('textarea', { rows: 6, spellcheck: 'false' });
  const tooLarge = h('p.error', { role: 'alert' });
  const send = async () => {
    // A file goes as its bytes, since only the server knows the encodings.
    const body = new Blob([file.files?.[0] ?? text.value], { type: 'text/plain' });
    const fits = body.size <= LARGEST_MIB * 2 ** 20;
    fill(tooLarge, !fits && t('history.import.tooLarge', { most: LARGEST_MIB }));
    if (!fits) return;
    /** @type {Wire.ImportReport} */
    const { added, known, matches } = await api('POST', '/imports', { body, asPlayer: true, repeatable: true }).catch(
      (error) => {
        // A part of the file may be stored.
        if (error.code !== 'bad_request') changed();
        throw error;
      },
    );
    dialog.close();
    await (matches.length === 1 ? navigate(href(`/m/${matches[0]}`)) : changed());
    const told = [
      added > 0 && matches.length > 1 && t('history.import.added', { count: added }),
      known > 0 && t('history.import.known', { count: known }),
    ].filter(Boolean);
    if (told.length) toast(told.join(' '));
  };
  const deleteAll = async () => {
    if (!(await confirmAction(t('history.deleteAll'), t('history.deleteAll.text'), t('history.delete')))) return;
    await api('DELETE', '/imports', { repeatable: true });
    dialog.close();
    await changed();
    toast(t('history.deleteAll.done'));
  };
  const dialog = openDialog(
    t('history.import'),
    form(
      send,
      field(t('history.import.file'), file, t('history.import.hint')),
      field(t('history.import.text'), text),
      tooLarge,
      h('button.primary', t('history.import.go')),
    ),
    session.get() && button(t('history.deleteAll'), deleteAll, { kind: 'quiet' }),
  );
}

/**
 * A list's item for a match that the reader imported, with a button that deletes it.
 * @type {(match: Wire.MatchSummary, item: HTMLElement) => HTMLElement}
 */
export function deletable(match, item) {
  const remove = async () => {
    if (!(await confirmAction(t('history.delete.title'), t('history.delete.text'), t('history.delete')))) return;
    await api('DELETE', `/imports/${match.id}`, { repeatable: true }).catch(nullIfNotFound);
    // The row stays, so that the keyboard keeps its place.
    fill(row, h('p.item.muted', t('history.delete.done')));
    row.focus();
  };
  const control = button(t('history.delete'), remove, { kind: 'quiet' });
  item.id = uniqueId();
  set(control, { 'aria-describedby': item.id });
  const row = h('div.own-import', { tabindex: -1 }, item, control);
  return row;
}
