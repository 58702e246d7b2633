// The dialog in which a player reports something. It is fetched when they ask for it.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { isMe } from '../ui/accounts.js';
import { button, chips, field, form } from '../ui/controls.js';
import { confirmAction, openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';
import { isBuiltIn, shorten } from '../ui/seats.js';
import { takeDown } from './takedown.js';

export const strings = ['reports/strings'];

/** @typedef {{ thing: import('./takedown.js').Thing, name: string }} Choice */

/** @type {Wire.ReportReason[]} */
const REASONS = ['offensive', 'harassment', 'spam', 'cheating', 'other'];
const LONGEST_QUOTE = 64;

/** The names that the reader can report. @type {(players: (Wire.Player | null)[]) => Choice[]} */
const namesOf = (players) =>
  players.flatMap((player) =>
    player && !isMe(player) && !isBuiltIn(player)
      ? [{ thing: { kind: /** @type {const} */ ('name'), subject: player.id }, name: player.name }]
      : [],
  );

/** @param {Wire.Player} player */
export const reportName = (player) => openReport(namesOf([player]));

/** @type {(line: Wire.ChatLine, room: string) => Promise<void>} */
export const reportLine = ({ id, text, from }, room) =>
  openReport([{ thing: { kind: 'line', subject: id, room }, name: text }, ...namesOf([from])]);

/** @param {Pick<Wire.Match, 'id' | 'players' | 'imported'>} match */
export function reportGame({ id, players, imported }) {
  const names = namesOf(players);
  return openReport(imported || names.length ? [{ thing: { kind: 'game', subject: id }, name: '' }, ...names] : []);
}

/** @param {Pick<Wire.TournamentSummary, 'id' | 'name'>} tournament */
export const reportTournament = ({ id, name }) => openReport([{ thing: { kind: 'tournament', subject: id }, name }]);

/** @param {Choice} choice */
const labelOf = ({ thing, name }) => t(`report.what.${thing.kind}`, { name: shorten(name, LONGEST_QUOTE) });

/** @param {Choice[]} choices */
async function openReport(choices) {
  if (!choices.length) return void openDialog(t('report'), h('p', t('report.nobody')));
  /** @type {[Wire.Moderation, Wire.Me | null]} */
  const [{ has_moderators }, me] = await Promise.all([api('GET', '/moderation'), session.get() && api('GET', '/me')]);
  if (!has_moderators) return void openDialog(t('report'), h('p', t('report.unread')));

  let [chosen] = choices;
  let [reason] = /** @type {string[]} */ (REASONS);
  const note = h('textarea', { rows: 2, maxlength: 500 });
  const privacy = h('small');
  /** @param {Choice} choice */
  const choose = (choice) => {
    chosen = choice;
    fill(privacy, t('report.private'), ['line', 'game'].includes(choice.thing.kind) && ` ${t('report.withChat')}`);
  };
  choose(chosen);

  const send = async () => {
    const body = { ...chosen.thing, reason, note: note.value };
    await api('POST', '/reports', { body, asPlayer: true, repeatable: true });
    dialog.close();
    toast(t('report.sent'));
  };
  const takeDownNow = async () => {
    const { thing } = chosen;
    if (thing.kind === 'name') return navigate(`${href(`/admin/players/${thing.subject}`)}?rename`);
    if (!(await confirmAction(labelOf(chosen), t(`takedown.about.${thing.kind}`), t('takedown')))) return;
    await takeDown(thing);
    dialog.close();
    toast(t('takedown.done'));
  };
  const isModerator = me?.role === 'moderator' || me?.role === 'administrator';
  const dialog = openDialog(
    t('report'),
    form(
      send,
      choices.length === 1
        ? h('p', labelOf(chosen))
        : chips(
            t('report.what'),
            choices.map((choice, at) => [String(at), labelOf(choice)]),
            '0',
            (at) => choose(choices[Number(at)]),
          ),
      chips(
        t('report.why'),
        REASONS.map((each) => [each, t(`report.reason.${each}`)]),
        reason,
        (value) => (reason = value),
      ),
      field(t('report.note'), note),
      privacy,
      h(
        'div.row.end',
        isModerator && button(t('takedown'), takeDownNow, { kind: 'danger' }),
        h('button.primary', t('report.send')),
      ),
    ),
  );
}
