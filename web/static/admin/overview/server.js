// The disk, the last backup, the certificate and the version.
import { h } from '../../lib/dom.js';
import { formatTime, t } from '../../lib/i18n.js';
import { bytesText } from '../bytes-text.js';

const DATABASES = { sqlite: 'SQLite', postgres: 'Postgres' };

/** @type {<Data>(name: string, source: import('./source.js').Source<Data>, describe: (data: Data) => string) => HTMLElement} */
function fact(name, { data, error }, describe) {
  const text = data ? describe(data) : t(error ? 'overview.failed' : 'overview.loading');
  return h('div', h('dt', t(`overview.${name}`)), h('dd', text));
}

/** @param {Wire.BackupStatus} list */
const lastBackup = ({ backups: [newest] }) =>
  newest ? `${formatTime(newest.taken_at)} · ${bytesText(newest.bytes)}` : t('overview.none');

/** @param {Wire.SiteCertificate} answer */
function certificateText({ certificate }) {
  if (!certificate) return t('overview.certificate.elsewhere');
  const { domain, expires_at } = certificate;
  return expires_at ? t('overview.certificate.until', { domain, time: formatTime(expires_at) }) : t('overview.none');
}

/** @param {import('./source.js').Health} health */
export const serverFacts = ({ status, backups, certificate }) =>
  h(
    'dl.facts',
    fact('database', status, ({ database, database_bytes }) => `${bytesText(database_bytes)} · ${DATABASES[database]}`),
    fact('free', status, ({ free_bytes }) =>
      free_bytes === null ? t('overview.free.unknown') : bytesText(free_bytes),
    ),
    fact('backup', backups, lastBackup),
    fact('certificate', certificate, certificateText),
    fact('version', status, ({ version }) => `Melonpit ${version}`),
  );
