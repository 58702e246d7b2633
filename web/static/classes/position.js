// The board on which a teacher sets up the position that friendly games start from.
import { positionEditor } from '../analysis/editor.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { createTable } from '../table/table.js';
import { button } from '../ui/controls.js';

export const strings = ['table/strings', 'analysis/strings'];
export const styles = ['games/board.css', 'table/table.css', 'analysis/analysis.css'];

/**
 * Shows the editor in place of `page`, and gives the new setup, or nothing if the teacher cancels or changes nothing.
 * @type {(setup: Wire.Line, page: HTMLElement, signal: AbortSignal) => Promise<Wire.Line | undefined>}
 */
export async function editPosition(line, page, signal) {
  /** @type {Wire.Standing} */
  const standing = await api('POST', '/positions', { body: line, repeatable: true, signal });
  const life = new AbortController();
  signal.addEventListener('abort', () => life.abort());
  const screen = h('div.play');
  try {
    const table = await createTable(line.game, { signal: life.signal });
    return await new Promise((done, fail) => {
      /** @param {HTMLElement} editor */
      const show = (editor) => {
        // On a phone the editor's own button, and its refusal, are below the board.
        const use = () => {
          editor.querySelector('form')?.dispatchEvent(new Event('submit', { cancelable: true }));
          editor.scrollIntoView({ block: 'end' });
        };
        table.addFoot(button(t('friendly.position.done'), use));
        fill(screen, table.element, h('div.side', h('h1.visually-hidden', t('editor.title')), editor));
        page.replaceWith(screen);
        scrollTo(0, 0);
        editor.querySelector('input')?.focus({ preventScroll: true });
      };
      const from = { line, standing, near: /** @type {Wire.Seat} */ (0) };
      positionEditor(table, from, done, t('friendly.position.use')).then(show, fail);
    });
  } finally {
    life.abort();
    screen.replaceWith(page);
  }
}
