// The organiser's controls. They are loaded for nobody else.
import { loadedGame } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart } from '../lib/router.js';
import { button, checkbox, field, form, iconButton, select } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { showError } from '../ui/notices.js';

export const strings = ['tournaments/strings/organiser'];

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

const BOT_LEVELS = [1, 2, 3, 4, 5, 6, 7, 8];

/**
 * The button that starts the next round, if one can be started.
 * @param {LiveTournament} live
 */
export function startButton(live) {
  const round = live.tournament.round + 1;
  const start = () => live.act('POST', '/start', { query: { round } });
  return live.canStartRound && button(t('organiser.start', { round }), start, { kind: 'primary' });
}

/** @param {Wire.Tournament} tournament */
function agentsCanPlay({ game, rules }) {
  const required = loadedGame(game).agents?.required;
  return required && Object.entries(required).every(([name, value]) => rules[name] === value);
}

/** @param {LiveTournament} live */
export function organiserCard(live) {
  const { id, status, takes_entries, standings } = live.tournament;
  const stop = async () => {
    if (await confirmAction(t('organiser.stop'), t('organiser.stop.asks'), t('organiser.stop')))
      await live.act('POST', '/finish');
  };
  const toggle = (/** @type {'manual_rounds' | 'closed' | 'chat'} */ name) =>
    checkbox(t(`setting.${name}`), live.tournament[name], (on, input) =>
      live.act('PATCH', '', { body: { [name]: on } }).catch((error) => {
        input.checked = !on;
        showError(error);
      }),
    );
  const settings = () => openDialog(t('settings'), h('div', toggle('manual_rounds'), toggle('closed'), toggle('chat')));
  const enterClass = async () => (await loadPart(() => import('../classes/enter.js'))).openEnterClassDialog(id);
  const controls = [
    startButton(live),
    takes_entries && [
      button(t('organiser.class'), enterClass, { kind: standings.length ? undefined : 'primary' }),
      button(t('organiser.bot'), () => chooseBot(live)),
      agentsCanPlay(live.tournament) && button(t('organiser.agent'), () => chooseAgent(live)),
      !live.mine && button(t('organiser.play'), () => live.act('POST', '/entrants', { body: {} })),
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
 * @type {(live: LiveTournament, title: string, choices: import('../ui/controls.js').Choice[], body: (value: string) => Wire.NewEntrant) => void}
 */
function chooseEntrant(live, title, choices, body) {
  const choice = select(choices, choices[0][0]);
  const message = h('p', { role: 'status' });
  const add = async () => {
    /** @type {Wire.Entered} */
    const { player } = await live.act('POST', '/entrants', { body: body(choice.value), idempotencyKey: true });
    message.textContent = t('organiser.added', { name: player.name });
  };
  openDialog(
    title,
    form(
      add,
      h('div.row.bottom', field(t('organiser.which'), choice), h('button.primary', t('organiser.add'))),
      message,
    ),
  );
}

/** @param {LiveTournament} live */
function chooseBot(live) {
  const choice = (/** @type {number} */ level) =>
    /** @type {[string, string]} */ ([String(level), t('organiser.level', { level })]);
  chooseEntrant(live, t('organiser.bot'), BOT_LEVELS.map(choice), (level) => ({ bot: Number(level) }));
}

/** @param {LiveTournament} live */
async function chooseAgent(live) {
  /** @type {Wire.Ladder} */
  const { agents } = await api('GET', '/agents', { query: { limit: 200 } });
  if (!agents.length) return void openDialog(t('organiser.agent'), h('p', t('organiser.agent.none')));
  const choice = (/** @type {Wire.Agent} */ { player, rating, authors }) =>
    /** @type {[string, string]} */ ([player.id, [player.name, authors, rating].filter(Boolean).join(' · ')]);
  chooseEntrant(live, t('organiser.agent'), agents.map(choice), (player) => ({ player }));
}

/**
 * The button beside a line of the standings.
 * @type {(live: LiveTournament, placing: Wire.Placing) => HTMLElement | false}
 */
export function entrantControl(live, { player, kind, withdrawn, may_return, label: name }) {
  const bringBack = () => live.act('POST', '/entrants', { body: { player: player.id } });
  const withdraw = async () => {
    const { status } = live.tournament;
    const text = t(status === 'open' && kind === 'pupil' ? 'organiser.withdraw.pupil' : `leave.${status}`);
    if (await confirmAction(t('organiser.withdraw', { name }), text, t('entry.leave')))
      await live.act('DELETE', `/entrants/${player.id}`);
  };
  return withdrawn
    ? may_return && iconButton('undo', t('organiser.return', { name }), bringBack)
    : iconButton('close', t('organiser.withdraw', { name }), withdraw);
}

/**
 * The button beside a game.
 * @type {(live: LiveTournament, game: Wire.TournamentGame, names: string[]) => HTMLElement}
 */
export function rulingControl(live, { id, result }, [first, second]) {
  const open = () => {
    /** @type {(label: string, ruling: Wire.Ruling) => HTMLElement} */
    const choice = (label, body) =>
      button(label, () => live.act('PUT', `/games/${id}/result`, { body }).then(() => dialog.close()));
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
