import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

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
