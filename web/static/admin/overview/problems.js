// What is wrong: the server's own warnings, and what follows from the backups, the certificate and the reports.
import { h, withCode } from '../../lib/dom.js';
import { formatTime, hasString, locale, t } from '../../lib/i18n.js';
import { href } from '../../lib/paths.js';
import { numberText } from '../../tournaments/labels.js';
import { bytesText } from '../bytes-text.js';
import { loadingNotice } from './source.js';

const HOUR = 3_600_000;
/** A backup is overdue when it is this late. */
const BACKUP_GRACE = HOUR;
/** Renewal begins well before this. */
const EXPIRES_SOON = 10 * 24 * HOUR;

/**
 * @typedef {object} Problem
 * @property {string} code
 * @property {Record<string, string | number>} [values]
 * @property {Wire.Occurrences | null} [happened]
 * @property {string | null} [detail] The server's own words, in English.
 * @property {'backups' | 'reports'} [tab] Where it is dealt with.
 */

/** @type {(warning: Wire.Warning) => Problem} */
function fromWarning({ code, values, happened }) {
  return {
    code,
    happened,
    detail: values.cause,
    values: { ...values, free: bytesText(Number(values.free_bytes ?? 0)) },
  };
}

/** @type {(answer: Wire.SiteCertificate, now: number) => Problem[]} */
function certificateProblems({ certificate }, now) {
  if (!certificate) return [];
  const { domain, expires_at, problem: detail } = certificate;
  if (!expires_at) return [{ code: 'no_certificate', values: { domain }, detail }];
  const values = { domain, time: formatTime(expires_at) };
  const left = Date.parse(expires_at) - now;
  if (left < EXPIRES_SOON) return [{ code: left < 0 ? 'certificate_expired' : 'certificate_expires', values, detail }];
  return detail ? [{ code: 'certificate_not_renewed', values, detail }] : [];
}

/** @type {(list: Wire.BackupStatus, now: number) => Problem[]} */
function backupProblems({ scheduled, every_s, backups: [newest], failure }, now) {
  const tab = 'backups';
  if (failure)
    return [{ code: 'backup_failed', values: { time: formatTime(failure.at) }, detail: failure.detail, tab }];
  if (!scheduled) return [{ code: 'no_backups', tab }];
  if (!newest) return [{ code: 'no_backup_yet', tab }];
  const isOverdue = now - Date.parse(newest.taken_at) > every_s * 1000 + BACKUP_GRACE;
  return isOverdue ? [{ code: 'backup_overdue', values: { time: formatTime(newest.taken_at) }, tab }] : [];
}

/** @type {(health: import('./source.js').Health) => Problem[]} */
function problemsOf({ status, certificate, backups, reports }) {
  const now = status.data && !status.error ? Date.parse(status.data.now) : Date.now();
  /** @type {Problem[]} */
  const open = reports.data?.open
    ? [{ code: 'open_reports', values: { count: reports.data.open }, tab: 'reports' }]
    : [];
  return [
    ...(certificate.data ? certificateProblems(certificate.data, now) : []),
    ...(status.data?.warnings.map(fromWarning) ?? []),
    ...(backups.data ? backupProblems(backups.data, now) : []),
    ...open,
  ];
}

/** @param {Problem} problem */
function problemItem({ code, values, happened, detail, tab }) {
  // A newer server may know more.
  const key = hasString(`problem.${code}`) ? `problem.${code}` : 'problem.other';
  const often = happened && { count: happened.count, times: numberText(happened.count) };
  return h(
    'li',
    { 'data-key': code },
    h('strong', t(key, { code, ...values })),
    happened && h('small', t('overview.happened', { ...often, time: formatTime(happened.last_at) })),
    detail && h('p', { lang: 'en' }, h('samp', detail)),
    h('p', withCode(t(key.includes('certificate') ? 'problem.certificate.do' : `${key}.do`, values))),
    tab && h('a', { href: href(`/admin/${tab}`) }, t(`overview.go.${tab}`)),
  );
}

/** @param {import('./source.js').Health} health */
export function problemList(health) {
  const problems = problemsOf(health);
  const sources = Object.values(health);
  const failed = Object.entries(health).filter(([, { error }]) => error);
  const unchecked = new Intl.ListFormat(locale).format(failed.map(([name]) => t(`overview.part.${name}`)));
  const loading = sources.find(({ data, error }) => !data && !error);
  return [
    problems.length > 0 && h('ul.problems', problems.map(problemItem)),
    failed.length > 0 && h('p.notice', t('overview.unchecked', { parts: unchecked })),
    loading && loadingNotice(loading),
    !problems.length && !failed.length && !loading && h('p', t('overview.fine')),
  ];
}
