import { stopIfAborted } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** With the server's own wait, a class of 30 stays within one address's rate limit. */
const ASK_AGAIN_MS = 2000;

/**
 * Says that exact values are on their way, and how far the server is.
 * @param {Wire.TableBuild} build
 */
export const tableBuildNotice = ({ percent }) =>
  h(
    'div.table-build',
    h('p.muted', t('tables.coming')),
    h('progress', { max: 100, value: percent, 'aria-label': t('tables.progress') }),
  );

/**
 * Asks again for as long as tables are coming. An answer that differs only in its progress just moves the bar in
 * `card`, so that no button is replaced under a finger.
 * @template {{ tables_coming?: Wire.TableBuild | null }} Answer
 * @param {HTMLElement} card
 * @param {() => Promise<Answer>} ask
 * @param {(answer: Answer) => void} show
 * @param {AbortSignal} signal
 */
export async function followTableBuild(card, ask, show, signal) {
  let shown = '';
  for (;;) {
    const answer = await ask();
    const build = answer.tables_coming;
    const content = JSON.stringify({ ...answer, tables_coming: Boolean(build) });
    if (content !== shown) show(answer);
    shown = content;
    if (!build) return;
    card.querySelector('.table-build progress')?.setAttribute('value', String(build.percent));
    await new Promise((resume) => setTimeout(resume, ASK_AGAIN_MS));
    stopIfAborted(signal);
  }
}
