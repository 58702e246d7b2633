// The one table of a field's results on several boards.
import { api, nullIfNotFound } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { isMe } from '../ui/accounts.js';
import { button } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { download, sheetStyle } from '../ui/download.js';
import { patch } from '../ui/patch.js';
import { pollPage } from '../ui/poll.js';
import { shareBox } from '../ui/share.js';
import { pointsText, sizeText, statusBadge } from './labels.js';
import { scrolling } from './standings.js';

export const strings = ['tournaments/strings', 'tournaments/strings/series'];
export const styles = ['tournaments/tournaments.css'];

const REFRESH_MS = 3000;

/** @param {Wire.SeriesBoard} board */
const boardHead = ({ size, tournament }) =>
  h(
    'th.number',
    { scope: 'col' },
    tournament ? h('a', { href: href(`/t/${tournament}`) }, sizeText(size)) : sizeText(size),
  );

/** @param {Wire.Series} series */
function table({ status, boards, standings }) {
  if (!standings.length) return h('p.empty', t('standings.none'));
  // The total comes before the boards, so that a phone shows it without scrolling.
  const head = h(
    'tr',
    h('th.number', { scope: 'col' }, t('standings.rank')),
    h('th.entrant', { scope: 'col' }, t('standings.name')),
    h('th.number', { scope: 'col' }, t('series.total')),
    boards.map(boardHead),
  );
  const line = (/** @type {Wire.SeriesPlacing} */ { rank, player, label, authors, points, total, withdrawn }) =>
    h(
      'tr',
      { 'data-key': player.id, 'data-podium': status === 'finished' && total > 0 && rank },
      h('td.number', h('span.rank', status === 'open' ? '–' : rank)),
      h(
        'th.entrant',
        { scope: 'row' },
        h('bdi', label),
        withdrawn && [' ', h('span.badge.bad', t('entrant.withdrawn'))],
        authors && h('small', h('bdi', authors)),
      ),
      h('td.number.points', pointsText(total)),
      points.map((scored) => h('td.number', scored === null ? '–' : pointsText(scored))),
    );
  return scrolling(t('series.results'), h('table.standings', h('thead', head), h('tbody', standings.map(line))));
}

/** @param {Wire.Series} series */
function currentBoard({ boards }) {
  const at = boards.findIndex(({ tournament, status }) => tournament && status !== 'finished');
  if (at < 0) return null;
  const text = t('series.current', { number: at + 1, count: boards.length, size: sizeText(boards[at].size) });
  return h('div', h('a.button.primary', { href: href(`/t/${boards[at].tournament}`) }, text));
}

/** @type {(path: string, name: string) => Promise<void>} */
async function askToDelete(path, name) {
  if (!(await confirmAction(t('series.delete.asks', { name }), t('series.delete.is'), t('series.delete')))) return;
  // After a lost answer, the second try finds nothing.
  await api('DELETE', path, { repeatable: true }).catch(nullIfNotFound);
  await navigate(href('/tournaments'), { replace: true });
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const path = `/series/${encodeURIComponent(params.id)}`;
  const page = h('div.page.tournament.series');
  /** @type {Wire.Series} */
  let series;
  const refresh = async () => {
    series = await api('GET', path, { signal });
    setTitle(series.name);
    patch(
      page,
      h(
        'header.stack.tight',
        h('div.row', h('h1', h('bdi', series.name)), statusBadge(series)),
        h('p.muted', `${t(`format.${series.format}`)} · ${series.boards.map(({ size }) => sizeText(size)).join(', ')}`),
        currentBoard(series),
      ),
      h('section.card.stack.tight.results', table(series), h('small', t('series.scoring'))),
      h(
        'div.row',
        button(t('share.share'), () => openDialog(series.name, shareBox(path)), { icon: 'share' }),
        button(t('results.download'), () => download(`${path}/results.csv`, sheetStyle()), { icon: 'download' }),
        isMe(series.organiser) && button(t('series.delete'), () => askToDelete(path, series.name), { kind: 'quiet' }),
      ),
    );
  };
  await refresh();
  pollPage(refresh, REFRESH_MS, signal);
  return page;
}
