import { h } from '../lib/dom.js';
import { adminPage } from './frame.js';
import { logList } from './log-list.js';

export const strings = ['admin/strings', 'admin/strings/log', 'admin/strings/settings'];
export const styles = ['admin/admin.css'];

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ signal }) => adminPage('log', signal, async () => h('section.card', await logList(signal)));
