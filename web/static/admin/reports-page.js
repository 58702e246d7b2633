// The queue of reports.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { formatTime, hasString, t, translateGivenName } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { button } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { pagedList } from '../ui/paged.js';
import { adminPage } from './frame.js';

export const strings = ['admin/strings', 'admin/strings/reports', 'reports/strings', 'chat/strings'];
export const styles = ['admin/admin.css', 'admin/reports.css'];

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ query, signal }) =>
  adminPage('reports', signal, async () => {
    const closed = query.get('closed') === 'true';
    const openTab = h('a', { href: href('/admin/reports'), 'aria-current': closed ? null : 'page' });
    const closedTab = h(
      'a',
      { href: href('/admin/reports', { closed: 'true' }), 'aria-current': closed ? 'page' : null },
      t('queue.closed'),
    );
    let count = 0;
    /** @param {number} open */
    const showCount = (open) => fill(openTab, t('queue.open', { count: (count = open) }));
    /** @param {string | null} cursor */
    const fetchPage = async (cursor) => {
      /** @type {Wire.ReportPage} */
      const page = await api('GET', '/admin/reports', { query: { closed: String(closed), cursor }, signal });
      showCount(page.open);
      return { items: page.reports.map((report) => reportCard(report, () => showCount(count - 1))), next: page.next };
    };
    const list = await pagedList(fetchPage, t(closed ? 'queue.noneClosed' : 'queue.none'));
    return [h('nav.tabs', { 'aria-label': t('queue.which') }, openTab, closedTab), h('div.reports', list)];
  });

/** @param {Wire.Player} player */
const playerLink = ({ id, name }) => h('a', { href: href(`/admin/players/${id}`) }, h('bdi', name));

/** @type {(report: Wire.Report, onClosed: () => void) => HTMLElement} */
function reportCard(report, onClosed) {
  const { kind, name, players, outcome, closed_by, closed_at } = report;
  const about = players.map(({ player, reported_as }) =>
    h('span', playerLink(player), isRenamed(player, reported_as) && ` ${t('queue.was', { name: reported_as })}`),
  );
  return h(
    'article.card.stack.tight',
    { tabindex: -1 },
    h(
      'div.row.spread',
      h('h2', t(`queue.kind.${kind}`), name && [': ', h('bdi', name)]),
      h('small', formatTime(report.created_at)),
    ),
    h('p.row', about.length > 0 && [t('queue.about'), about], subjectLink(report)),
    report.chat.length > 0 && chatLog(report),
    report.complaints.map(complaintLine),
    outcome && closed_at
      ? h('p.row', outcomeBadge(outcome), closed_by && playerLink(closed_by), h('small', formatTime(closed_at)))
      : decision(report, onClosed),
  );
}

/** A name that the server gave out arrives translated. @type {(player: Wire.Player, then: string) => boolean} */
const isRenamed = (player, then) => ![then, translateGivenName(then)].includes(player.name);

/** @param {Wire.Report} report */
function subjectLink({ kind, subject, room, outcome }) {
  if (kind === 'name' || (kind === 'tournament' && outcome === 'taken_down')) return null;
  return kind === 'tournament'
    ? h('a', { href: href(`/t/${subject}`) }, t('queue.see.tournament'))
    : h('a', { href: href(`/m/${room ?? subject}`) }, t('queue.see.game'));
}

/** @param {Wire.Report} report */
function chatLog({ chat, subject }) {
  const lines = chat.map(({ id, from, text, phrase }) =>
    h(
      'p',
      { class: id === subject ? 'reported' : null },
      id === subject && [h('span.badge.bad', t('queue.reported')), ' '],
      h('strong', h('bdi', from.name)),
      ' ',
      h('bdi', hasString(`phrase.${phrase}`) ? t(`phrase.${phrase}`) : text),
    ),
  );
  return h('div.evidence', { role: 'group', 'aria-label': t('queue.chat') }, lines);
}

/** @param {Wire.Complaint} complaint */
const complaintLine = ({ from, reason, note }) =>
  h('p', h('span.badge', t(`report.reason.${reason}`)), ' ', playerLink(from), note && [': ', h('bdi', note)]);

/** @param {Wire.ReportOutcome} outcome */
const outcomeBadge = (outcome) =>
  h('span.badge.good', t(outcome === 'dismissed' ? 'queue.dismissed' : 'takedown.done'));

/**
 * The two buttons. Their row keeps its height when the outcome replaces them, so the next report stays in its place.
 * @type {(report: Wire.Report, onClosed: () => void) => import('../lib/dom.js').Child}
 */
function decision({ id, kind, players }, onClosed) {
  /** @param {Wire.ReportOutcome} outcome */
  const decide = async (outcome) => {
    await api('PUT', `/admin/reports/${id}/outcome`, { body: { outcome }, repeatable: true }).catch((error) => {
      if (error.code === 'not_found' || error.problem?.cause === 'report_decided')
        navigate(location.href, { replace: true });
      throw error;
    });
    fill(row, outcomeBadge(outcome));
    warning.style.visibility = 'hidden';
    row.focus({ preventScroll: true });
    onClosed();
  };
  const isNameGone = kind === 'name' && players.some(({ player, reported_as }) => isRenamed(player, reported_as));
  const effect = t(isNameGone ? 'queue.renamed' : `takedown.about.${kind}`);
  const takeDown = async () => (await confirmAction(t('takedown'), effect, t('takedown'))) && decide('taken_down');
  const warning = h('small', effect);
  const row = h(
    'div.row.decision',
    { tabindex: -1 },
    button(t('takedown'), takeDown, { kind: 'danger' }),
    button(t('queue.dismiss'), () => decide('dismissed')),
  );
  return [warning, row];
}
