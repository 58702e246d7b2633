// What the organiser is asked. These need tournaments/strings/organiser.
import { api, nullIfNotFound } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { loadPart, navigate } from '../lib/router.js';
import { button, checkbox, field, form, select } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */
/** @typedef {import('../ui/controls.js').Choice} Choice */

const BOT_LEVELS = [1, 2, 3, 4, 5, 6, 7, 8];

/**
 * A dialog that enters one of the choices at each press.
 * @type {(live: LiveTournament, title: string, choices: Choice[], body: (value: string) => Wire.NewEntrant) => void}
 */
function chooseEntrant(live, title, choices, body) {
  const choice = select(choices, choices[0][0]);
  const message = h('p', { role: 'status' });
  const add = async () => {
    /** @type {{ player: Wire.Player }} */
    const { player } = await live.act('POST', '/entrants', { body: body(choice.value), idempotencyKey: true });
    message.textContent = t('organiser.added', { name: player.name });
  };
  const row = h('div.row.bottom', field(t('organiser.which'), choice), h('button.primary', t('organiser.add')));
  openDialog(title, form(add, row, message));
}

/** @param {LiveTournament} live */
export function chooseBot(live) {
  /** @type {Choice[]} */
  const levels = BOT_LEVELS.map((level) => [String(level), t('organiser.level', { level })]);
  chooseEntrant(live, t('organiser.bot'), levels, (level) => ({ bot: Number(level) }));
}

/** @param {LiveTournament} live */
export async function chooseClass({ tournament }) {
  const { openEnterClassDialog } = await loadPart(() => import('../classes/enter.js'));
  await openEnterClassDialog(tournament.id);
}

/** @param {LiveTournament} live */
export async function changeSettings(live) {
  const { allFields, changesBetween, lateFields, settingsOf } = await loadPart(() => import('./settings-form.js'));
  const { status, classes } = live.tournament;
  const settings = settingsOf(live.tournament);
  const { fields, read } =
    status === 'open' ? await allFields(settings, classes.length > 0) : lateFields(settings, status === 'finished');
  const before = read();
  const save = async () => {
    await live.act('PATCH', '', { body: changesBetween(before, read()) });
    dialog.close();
  };
  const dialog = openDialog(t('organiser.change'), form(save, fields, h('button.primary', t('organiser.save'))));
}

/** @param {LiveTournament} live */
export function askToEnd(live) {
  let goesOn = false;
  const end = async (/** @type {boolean} */ wait) => {
    await live.act('POST', '/finish', { query: { wait: wait ? 'true' : null, next_board: goesOn ? 'true' : null } });
    dialog.close();
  };
  const count = live.counts.inPlay;
  const mayWait = count > 0 && !live.tournament.ending;
  const cancel = button(t('cancel'), () => dialog.close());
  const dialog = openDialog(
    t('organiser.stop'),
    live.tournament.later_boards.length > 0 && checkbox(t('organiser.stop.next'), goesOn, (on) => (goesOn = on)),
    mayWait && [
      h('p', t('organiser.stop.wait.is', { count })),
      button(t('organiser.stop.wait'), () => end(true), { kind: 'primary' }),
    ],
    h('p', t('organiser.stop.now.is')),
    button(t('organiser.stop.now'), () => end(false), { kind: 'danger' }),
    cancel,
  );
  cancel.focus();
}

/** @param {LiveTournament} live */
export async function askToDelete({ tournament: { name, status, later_boards }, path }) {
  const endsSeries = status !== 'finished' && later_boards.length > 0;
  const text = [t('organiser.delete.is'), endsSeries && t('organiser.delete.later')].filter(Boolean).join(' ');
  if (!(await confirmAction(t('organiser.delete.asks', { name }), text, t('organiser.delete')))) return;
  // After a lost answer, the second try finds nothing.
  await api('DELETE', path, { repeatable: true }).catch(nullIfNotFound);
  await navigate(href('/tournaments'), { replace: true });
}

/** @type {(live: LiveTournament, game: Wire.TournamentGame, names: string[]) => void} */
export function askForResult(live, { id, result }, [first, second]) {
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
}
