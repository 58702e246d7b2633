// The organiser's controls. They are loaded for nobody else.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button, checkbox, field, form, iconButton, select } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { report } from '../ui/notices.js';
import { openClassDialog } from './class-list.js';

export const strings = ['tournaments/strings/organiser'];

/** @typedef {import('./live-tournament.js').Following} Following */

const BOT_LEVELS = [1, 2, 3, 4, 5, 6, 7, 8];

/**
 * The button that starts the next round, if one can be started.
 * @param {Following} following
 */
export function startButton(following) {
  const round = following.tournament.round + 1;
  const start = () => following.act('POST', '/start', { query: { round } });
  return following.canStartRound && button(t('organiser.start', { round }), start, { kind: 'primary' });
}

/** @param {Following} following */
export function organiserCard(following) {
  const { id, status, format, standings, game, rules } = following.tournament;
  const takesEntries = status === 'open' || (status === 'running' && format !== 'knockout');
  const stop = async () => {
    if (await confirmAction(t('organiser.stop'), t('organiser.stop.asks'), t('organiser.stop')))
      await following.act('POST', '/finish');
  };
  const toggle = (/** @type {'manual_rounds' | 'closed' | 'chat'} */ name) =>
    checkbox(t(`setting.${name}`), following.tournament[name], (on, input) =>
      following.act('PATCH', '', { body: { [name]: on } }).catch((error) => {
        input.checked = !on;
        report(error);
      }),
    );
  const settings = () => openDialog(t('settings'), h('div', toggle('manual_rounds'), toggle('closed'), toggle('chat')));
  const controls = [
    startButton(following),
    takesEntries && [
      button(t('organiser.class'), () => openClassDialog(following), {
        kind: standings.length ? undefined : 'primary',
      }),
      button(t('organiser.bot'), () => chooseBot(following)),
      game === 'kalah' &&
        rules.capture === 'needs_opposite' &&
        button(t('organiser.agent'), () => chooseAgent(following)),
      !following.mine && button(t('organiser.play'), () => following.act('POST', '/entrants', { body: {} })),
    ],
    standings.some(({ kind }) => kind === 'pupil') && h('a.button', { href: href(`/t/${id}/cards`) }, t('cards.title')),
    status !== 'finished' && [
      button(t('settings'), settings, { kind: 'quiet' }),
      button(t('organiser.stop'), stop, { kind: 'danger' }),
    ],
  ].filter(Boolean);
  return controls.length > 0 && h('section.card.stack.tight', h('h2', t('organiser.title')), h('div.row', controls));
}

/**
 * A dialog that enters one of the choices at each press.
 * @type {(following: Following, title: string, choices: import('../ui/controls.js').Choice[], body: (value: string) => Wire.NewEntrant) => void}
 */
function chooseEntrant(following, title, choices, body) {
  const [choice, news] = [select(choices, choices[0][0]), h('p', { role: 'status' })];
  const add = async () => {
    /** @type {Wire.Entered} */
    const { player } = await following.act('POST', '/entrants', { body: body(choice.value), once: true });
    news.textContent = t('organiser.added', { name: player.name });
  };
  openDialog(
    title,
    form(add, h('div.row.bottom', field(t('organiser.which'), choice), h('button.primary', t('organiser.add'))), news),
  );
}

/** @param {Following} following */
function chooseBot(following) {
  const choice = (/** @type {number} */ level) =>
    /** @type {[string, string]} */ ([String(level), t('organiser.level', { level })]);
  chooseEntrant(following, t('organiser.bot'), BOT_LEVELS.map(choice), (level) => ({ bot: Number(level) }));
}

/** @param {Following} following */
async function chooseAgent(following) {
  /** @type {Wire.Ladder} */
  const { agents } = await api('GET', '/agents', { query: { limit: 200 } });
  if (!agents.length) return void openDialog(t('organiser.agent'), h('p', t('organiser.agent.none')));
  const choice = (/** @type {Wire.Agent} */ { player, rating, authors }) =>
    /** @type {[string, string]} */ ([player.id, [player.name, authors, rating].filter(Boolean).join(' · ')]);
  chooseEntrant(following, t('organiser.agent'), agents.map(choice), (player) => ({ player }));
}

/**
 * The button beside a line of the standings.
 * @type {(following: Following, placing: Wire.Placing, name: string) => HTMLElement | false}
 */
export function entrantControl(following, { player, kind, withdrawn }, name) {
  const bringBack = () => following.act('POST', '/entrants', { body: { player: player.id } });
  const withdraw = async () => {
    const { status } = following.tournament;
    const text = t(status === 'open' && kind === 'pupil' ? 'organiser.withdraw.pupil' : `leave.${status}`);
    if (await confirmAction(t('organiser.withdraw', { name }), text, t('entry.leave')))
      await following.act('DELETE', `/entrants/${player.id}`);
  };
  return withdrawn
    ? following.mayReturn(player.id) && iconButton('undo', t('organiser.return', { name }), bringBack)
    : iconButton('close', t('organiser.withdraw', { name }), withdraw);
}

/**
 * The button beside a game.
 * @type {(following: Following, game: Wire.TournamentGame, names: string[]) => HTMLElement}
 */
export function rulingControl(following, { id, result }, [first, second]) {
  const open = () => {
    /** @type {(label: string, ruling: Wire.Ruling) => HTMLElement} */
    const choice = (label, body) =>
      button(label, () => following.act('PUT', `/games/${id}/result`, { body }).then(() => dialog.close()));
    const dialog = openDialog(
      t('ruling.title'),
      h('p', t(result ? 'ruling.after' : 'ruling.during')),
      choice(t('ruling.win', { name: first }), { winner: 0 }),
      choice(t('ruling.win', { name: second }), { winner: 1 }),
      choice(t('ruling.draw'), { winner: null }),
      choice(t('ruling.void'), { winner: null, aborted: true }),
    );
  };
  return iconButton('sliders', t('ruling.of', { first, second }), open);
}
