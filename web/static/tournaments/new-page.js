import { enterClass, myClasses } from '../classes/calls.js';
import { DEFAULT_GAME, GAMES, loadAllGames, loadedGame } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate, setTitle } from '../lib/router.js';
import { organisingNotice } from '../players/organising.js';
import { form } from '../ui/controls.js';
import { allFields, changesBetween, settingsOf } from './settings-form.js';

export const strings = [
  'setup/strings',
  'setup/strings/fields',
  'tournaments/strings',
  'tournaments/strings/organiser',
];

/**
 * @param {boolean} forAgents
 * @returns {Wire.NewTournament}
 */
function usualSettings(forAgents) {
  const game = (forAgents && GAMES.find((each) => loadedGame(each).agents)) || DEFAULT_GAME;
  const { agents } = loadedGame(game);
  return {
    name: '',
    format: 'swiss',
    game,
    rules: forAgents ? { ...agents?.suggested, ...agents?.required } : {},
    clock: { initial_s: 180, increment_s: forAgents ? 10 : 2 },
    games_per_pairing: forAgents ? 2 : 1,
    closed: forAgents,
    chat: true,
  };
}

/**
 * What the form begins with: the settings, and the ids of the classes to enter.
 * @type {(query: URLSearchParams, signal: AbortSignal) => Promise<{ settings: Wire.NewTournament, classes: string[] }>}
 */
async function startingPoint(query, signal) {
  const copied = query.get('copy');
  if (!copied) return { settings: usualSettings(query.has('agents')), classes: query.getAll('class') };
  /** @type {Wire.Tournament} */
  const original = await api('GET', `/tournaments/${encodeURIComponent(copied)}`, { signal });
  const mine = original.classes.length ? await myClasses() : [];
  const classes = mine.filter(({ id, archived }) => !archived && original.classes.some((each) => each.id === id));
  return { settings: { ...settingsOf(original), starts_at: null }, classes: classes.map(({ id }) => id) };
}

/** @param {string} id */
async function attendanceOf(id) {
  const { attendance } = await loadPart(() => import('../classes/enter.js'));
  return { id, ...(await attendance(id)) };
}

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ query, signal }) {
  setTitle(t('tournaments.new'));
  const [notice] = await Promise.all([organisingNotice(), loadAllGames()]);
  if (notice) return h('div.page.narrow', h('h1', t('tournaments.new')), notice);
  const { settings, classes: classIds } = await startingPoint(query, signal);
  const classes = await Promise.all(classIds.map(attendanceOf));
  settings.name ||= classes[0]?.name ?? '';
  const { fields, read } = await allFields(settings, classes.length > 0);

  /**
   * Kept, so that if a class can't be entered, a second press makes no second tournament.
   * @type {{ id: string, settings: Wire.NewTournament } | undefined}
   */
  let made;
  const submit = async () => {
    const body = read();
    if (made) await api('PATCH', `/tournaments/${made.id}`, { body: changesBetween(made.settings, body) });
    const { id } = made ?? (await api('POST', '/tournaments', { body, asPlayer: true, idempotencyKey: true }));
    made = { id, settings: body };
    for (const entered of classes) await enterClass(id, entered.id, entered.absent());
    await navigate(href(`/t/${id}`), { replace: true });
  };
  const attendances = classes.map(({ element }) => element);
  const create = h('button.primary', t('setting.create'));
  return h('div.page.narrow', h('h1', t('tournaments.new')), h('div.card', form(submit, fields, attendances, create)));
}
