import { api } from '../lib/api.js';
import { h, refill, withCode } from '../lib/dom.js';
import { formatTime, t } from '../lib/i18n.js';
import { ownPasswordField } from '../players/fields.js';
import { limitText } from '../tournaments/labels.js';
import { button, form, iconButton } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { startDownload } from '../ui/download.js';
import { toast } from '../ui/notices.js';
import { poll } from '../ui/poll.js';
import { bytesText } from './bytes-text.js';
import { adminPage } from './frame.js';

export const strings = ['admin/strings', 'admin/strings/backups'];
export const styles = ['admin/admin.css', 'admin/backups.css'];

const POLL_MS = 3000;
/** @param {string} text */
const command = (text) => h('code.command', { translate: 'no' }, text);

/** @type {(account: string, name: string) => void} */
function askForPassword(account, name) {
  const path = `/admin/backups/${name}`;
  /** @param {FormData} data */
  const submit = async (data) => {
    await api('POST', `${path}/permit`, { body: { password: data.get('password') }, repeatable: true });
    startDownload(path);
    dialog.close();
    toast(t('backups.downloading'));
  };

  const dialog = openDialog(
    t('backups.download.title'),
    form(
      submit,
      h('p', t('backups.secrets')),
      ownPasswordField(t('backups.password'), account),
      h('button.primary', t('backups.download')),
    ),
  );
  /** @type {HTMLElement} */ (dialog.querySelector('[type=password]')).focus();
}

/** @type {(account: string, backup: Wire.Backup) => HTMLElement} */
function backupRow(account, { name, taken_at, bytes }) {
  const time = formatTime(taken_at);
  const row = h(
    'div.item',
    h('div', h('time', { datetime: taken_at }, time), h('small', bytesText(bytes))),
    iconButton('download', t('backups.download.one', { time }), () => askForPassword(account, name)),
  );
  return h('li', row);
}

/** @param {Wire.BackupFailure} failure */
const failureNote = ({ at, detail }) =>
  h('p.error', t('backups.failed', { time: formatTime(at) }), ' ', h('span.failure-detail', { lang: 'en' }, detail));

/** @type {(account: string, first: Wire.BackupStatus, signal: AbortSignal) => HTMLElement} */
function scheduleCard(account, first, signal) {
  const state = h('div', { role: 'status' });
  const list = h('div');
  /** @param {Wire.BackupStatus} status */
  const show = ({ backups, running, failure }) => {
    refill(state, [running, failure], () =>
      running ? h('p.muted', t('backups.running')) : failure && failureNote(failure),
    );
    const rows = () => backups.map((backup) => backupRow(account, backup));
    refill(list, backups, () => (backups.length ? h('ul.list', rows()) : h('p.muted', t('backups.none'))));
  };
  const backUpNow = async () => {
    /** @type {Wire.BackupStatus} */
    const status = await api('POST', '/admin/backups', { signal });
    show(status);
    if (!status.running && !status.failure) toast(t('backups.done'));
  };
  poll(() => api('GET', '/admin/backups', { signal }).then(show), POLL_MS, signal);
  show(first);
  return h(
    'section.card.stack',
    h('h2', t('backups.scheduled')),
    h('p', t('backups.schedule', { interval: limitText(first.every_s), count: first.kept })),
    h('div.row', button(t('backups.now'), backUpNow, { kind: 'primary' })),
    state,
    list,
  );
}

const noScheduleCard = () =>
  h(
    'section.card.stack',
    h('h2', t('backups.scheduled')),
    h('p', t('backups.unscheduled')),
    command('melonpit --backups backups'),
  );

/** @param {string} account */
const newBackupCard = (account) =>
  h(
    'section.card.stack',
    h('h2', t('backups.elsewhere')),
    h('p', t('backups.elsewhere.text')),
    h(
      'div.row',
      button(t('backups.download.new'), () => askForPassword(account, 'new'), { icon: 'download' }),
    ),
  );

const restoreCard = () =>
  h(
    'section.card.stack',
    h('h2', t('backups.restore')),
    h(
      'ol.restore-steps',
      h('li', t('backups.restore.stop')),
      h('li', withCode(t('backups.restore.run')), command('melonpit restore FILE')),
      h('li', t('backups.restore.start')),
    ),
    h('p.muted', t('backups.restore.safe')),
  );

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ signal }) =>
  adminPage('backups', signal, async ({ name }) => {
    /** @type {Wire.BackupStatus} */
    const status = await api('GET', '/admin/backups', { signal });
    const schedule = status.scheduled ? scheduleCard(name, status, signal) : noScheduleCard();
    return h('div.stack', schedule, newBackupCard(name), restoreCard());
  });
