import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { chips } from '../ui/controls.js';
import { patch } from '../ui/patch.js';
import { poll, pollPage } from '../ui/poll.js';
import { adminPage } from './frame.js';
import { dailyCharts, utcOffset } from './overview/charts.js';
import { playingNow } from './overview/playing.js';
import { problemList } from './overview/problems.js';
import { serverFacts } from './overview/server.js';
import { source } from './overview/source.js';

export const strings = ['admin/strings', 'admin/strings/overview', 'setup/strings'];
export const styles = ['admin/admin.css', 'admin/overview/overview.css', 'ui/line-chart.css'];

const REFRESH_MS = 15_000;
const REFRESH_CHARTS_MS = 300_000;
/** After this long, the page shows without the parts that are slow. */
const FIRST_WAIT_MS = 2000;

/** @type {(title: string, ...content: import('../lib/dom.js').Children) => HTMLElement} */
const card = (title, ...content) => h('section.card.stack', h('h2', title), content);

/** @param {AbortSignal} signal */
async function draw(signal) {
  const [problems, playing, charts, facts] = [1, 2, 3, 4].map(() => h('div.stack'));
  let days = '30';
  /** @type {(path: string, query?: import('../lib/paths.js').Query) => Promise<any>} */
  const get = (path, query) => api('GET', path, { query, signal });
  const drawHealth = () => {
    patch(problems, problemList(health));
    patch(facts, serverFacts(health));
  };
  /** @type {import('./overview/source.js').Health} */
  const health = {
    status: source(() => get('/admin/status'), drawHealth),
    certificate: source(() => get('/admin/certificate'), drawHealth),
    backups: source(() => get('/admin/backups'), drawHealth),
    reports: source(() => get('/admin/reports', { limit: 1 }), drawHealth),
  };
  const games = source(
    () => get('/admin/playing'),
    () => patch(playing, playingNow(games)),
  );
  const counts = source(
    () => get('/admin/daily-counts', { days, utc_offset_min: utcOffset() }),
    () => patch(charts, dailyCharts(counts)),
  );
  const choosePeriod = (/** @type {string} */ chosen) => {
    days = chosen;
    counts.restart();
  };
  /** @type {import('../ui/controls.js').Choice[]} */
  const periods = [
    ['30', t('overview.period.month')],
    ['365', t('overview.period.year')],
  ];

  const { status, ...others } = health;
  pollPage(status.refresh, REFRESH_MS, signal);
  for (const each of [...Object.values(others), games]) poll(each.refresh, REFRESH_MS, signal);
  poll(counts.refresh, REFRESH_CHARTS_MS, signal);
  const loaded = Promise.all([...Object.values(health), games, counts].map((each) => each.restart()));
  await Promise.race([loaded, new Promise((resume) => setTimeout(resume, FIRST_WAIT_MS))]);
  return [
    card(t('overview.problems'), problems),
    card(t('overview.playing'), playing),
    card(t('overview.charts'), chips(t('overview.period'), periods, days, choosePeriod), charts),
    card(t('overview.server'), facts),
  ];
}

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ signal }) => adminPage('overview', signal, () => draw(signal));
