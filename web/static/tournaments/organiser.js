// The organiser's controls. They are loaded for nobody else. `patch` keeps a button from one update to the next, so each
// looks at the tournament when it is pressed.
import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button, iconButton } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { patch } from '../ui/patch.js';
import { chooseAgents } from './agents-dialog.js';
import { agentsCanPlay, entrantName } from './labels.js';
import { askForResult, askToDelete, askToEnd, changeSettings, chooseBot, chooseClass } from './organiser-dialogs.js';

export const strings = ['tournaments/strings/organiser'];

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

/** @param {LiveTournament} live */
const canStart = ({ tournament, counts }) =>
  tournament.status === 'open' ? counts.present > 1 : tournament.between_rounds;

/**
 * The button that starts the next round, while one is to come. It stays in its place during a round.
 * @param {LiveTournament} live
 */
export function startButton(live) {
  const { status, format, round, rounds, ending } = live.tournament;
  const hasMore = status === 'open' || (status === 'running' && format !== 'arena' && round < rounds && !ending);
  if (!hasMore) return null;
  const start = () => canStart(live) && live.act('POST', '/start', { query: { round: live.tournament.round + 1 } });
  const label = format === 'arena' ? t('organiser.start.arena') : t('organiser.start', { round: round + 1 });
  const element = button(label, start, { kind: 'primary' });
  set(element, { 'data-key': 'start', 'aria-disabled': !canStart(live) });
  return element;
}

/**
 * "28 of 31 connected", while that matters.
 * @param {LiveTournament} live
 */
export function connectedText({ tournament, counts: { connected, present } }) {
  const matters = connected !== null && present > 0 && tournament.status !== 'finished';
  return matters && t('organiser.connected', { connected, present });
}

/** @type {(path: string, label: import('../lib/dom.js').Child, kind?: string) => HTMLElement} */
const link = (path, label, kind) => h('a.button', { href: href(path), class: kind, 'data-key': path }, label);

/** @param {LiveTournament} live */
function entryButtons(live) {
  const { rated, classes, series } = live.tournament;
  return [
    !rated && !series && button(t('organiser.class'), () => chooseClass(live)),
    !rated && button(t('organiser.bot'), () => chooseBot(live)),
    !rated &&
      !classes.length &&
      agentsCanPlay(live.tournament) &&
      button(t('organiser.agent'), () => chooseAgents(live)),
    !live.mine && !series && button(t('organiser.play'), () => live.act('POST', '/entrants', { body: {} })),
  ];
}

/** @param {LiveTournament} live */
function controls(live) {
  const { id, status, takes_entries, classes } = live.tournament;
  return [
    h('header', h('h2', t('organiser.title')), h('p.muted', connectedText(live))),
    h('div.row', startButton(live), link(`/t/${id}/boards`, t('boards.title')), takes_entries && entryButtons(live)),
    h(
      'div.row.lesser',
      classes.map((each) => link(`/c/${each.id}`, t('organiser.toClass', { name: each.name }), 'quiet')),
      !classes.length && live.counts.pupils > 0 && link(`/t/${id}/cards`, t('cards.title'), 'quiet'),
      button(t('organiser.change'), () => changeSettings(live), { kind: 'quiet' }),
      link(`/tournaments/new?copy=${id}`, t('organiser.copy'), 'quiet'),
      button(t('organiser.delete'), () => askToDelete(live), { kind: 'quiet' }),
      status === 'running' && button(t('organiser.stop'), () => askToEnd(live), { kind: 'danger' }),
    ),
  ];
}

/** @param {LiveTournament} live */
export function organiserCard(live) {
  const card = h('section.card.stack.tight.organiser');
  live.watch(() => patch(card, controls(live)));
  return card;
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
export function rulingControl(live, { id }, [first, second]) {
  const open = () => {
    const game = live.shown.games.games.find((each) => each.id === element.dataset.game);
    if (!game) return;
    const names = game.players.map((player) => entrantName(live.shown, player.id));
    askForResult(live, game, names);
  };
  const element = iconButton('sliders', t('ruling.of', { first, second }), open);
  set(element, { 'data-key': 'ruling', 'data-game': id });
  return element;
}
