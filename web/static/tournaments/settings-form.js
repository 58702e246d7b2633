// The fields with which a tournament is made, copied or changed.
import { h, set } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { fairStartField } from '../setup/fair-start.js';
import { clockField, gameChips, gameOptions, rulesFields, settable, withDefaults } from '../setup/fields.js';
import { button, checkbox, chips, field } from '../ui/controls.js';
import { patch } from '../ui/patch.js';
import { SIZE_OPTIONS, boardsField } from './boards-field.js';
import { agentsCanPlay } from './labels.js';

export const strings = ['setup/strings', 'setup/strings/fields', 'tournaments/strings/organiser'];

/** @typedef {Wire.NewTournament} Settings */
/** @typedef {{ fields: import('../lib/dom.js').Child, read: () => Settings }} SettingsFields */

/** @type {Wire.Format[]} */
const FORMATS = ['swiss', 'arena', 'round_robin', 'knockout'];
const USUAL_MINUTES = 30;
const USUAL_BREAK_S = 10;
const USUAL_SHOW_UP_S = 60;
const DAY_S = 86400;

/**
 * The settings that would make this tournament again.
 * @param {import('./live-tournament.js').Facts} tournament
 * @returns {Settings}
 */
export function settingsOf(tournament) {
  const { name, format, game, rules, start, clock, minutes, starts_at, rated, seeding, closed, chat } = tournament;
  const { games_per_pairing, manual_rounds, break_s, rounds_asked, fair_start, later_boards } = tournament;
  // The usual time follows the clock, so it must not be carried over to another.
  const usualShowUp = clock && 'days_per_move' in clock ? clock.days_per_move * DAY_S : USUAL_SHOW_UP_S;
  const show_up_s = tournament.show_up_s === usualShowUp ? null : tournament.show_up_s;
  const games = { game, rules, start, fair_start, clock, rated, chat, show_up_s, later_boards };
  const rounds = { format, rounds: rounds_asked, minutes, seeding, games_per_pairing, manual_rounds, break_s };
  return { name, starts_at, closed, public: tournament.public, ...games, ...rounds };
}

/**
 * What to send to get from one to the other. The rest is left out, since a co-teacher may have changed it meanwhile.
 * @type {(before: Settings, after: Settings) => Partial<Settings>}
 */
export function changesBetween(before, after) {
  const text = (/** @type {unknown} */ value) => JSON.stringify(value ?? null);
  const isChanged = (/** @type {[string, unknown]} */ [name, value]) => text(value) !== text(Reflect.get(before, name));
  return Object.fromEntries(Object.entries(after).filter(isChanged));
}

/**
 * Leaves out what the format, or a rated game, has no use for. The fields keep it, in case the reader changes back.
 * @param {Settings} chosen
 * @param {Record<string, Wire.OptionSpec[]>} options
 * @returns {Settings}
 */
function fitted(chosen, options) {
  const { format, game, rules, rated } = chosen;
  return {
    ...chosen,
    break_s: chosen.break_s ?? USUAL_BREAK_S,
    ...(format !== 'swiss' && { rounds: null }),
    ...(format === 'arena' ? { games_per_pairing: 1, manual_rounds: false } : { minutes: null }),
    ...(!isSeedable(format) && { seeding: 'random' }),
    ...(rated && { rules: withDefaults(settable(options[game], rated), rules), start: null }),
  };
}

/** @param {Wire.Format} format */
const isSeedable = (format) => format === 'swiss' || format === 'knockout';

/**
 * A time as a `datetime-local` field holds it.
 * @param {Date} time
 */
const localTime = (time) => new Date(Number(time) - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** @param {Settings} chosen */
function nameField(chosen) {
  const input = h('input', { required: true, maxlength: 64, value: chosen.name });
  set(input, { oninput: () => (chosen.name = input.value) });
  return field(t('setting.name'), input);
}

/** @param {Settings} chosen */
function startField(chosen) {
  const input = h('input', {
    type: 'datetime-local',
    value: chosen.starts_at && localTime(new Date(chosen.starts_at)),
  });
  const choose = () => {
    // Only a new time must be in the future: the old one may have passed while it waits for players.
    input.min = localTime(new Date());
    input.max = '9999-01-01T00:00';
    chosen.starts_at = input.value ? new Date(input.value).toISOString() : null;
  };
  set(input, { oninput: choose });
  return field(t('setting.starts_at'), input, t('setting.starts_at.hint'));
}

/**
 * A blank field leaves the choice to the server.
 * @type {(chosen: Settings, name: 'rounds' | 'minutes' | 'break_s' | 'show_up_s', attributes: import('../lib/dom.js').Attributes) => HTMLElement}
 */
function numberField(chosen, name, attributes) {
  const input = h('input', { type: 'number', value: chosen[name], ...attributes });
  set(input, { oninput: () => (chosen[name] = input.value ? input.valueAsNumber : null) });
  return field(t(`setting.${name}`), input);
}

/** @type {(chosen: Settings, name: 'manual_rounds' | 'closed' | 'public' | 'chat' | 'rated') => HTMLElement} */
const toggle = (chosen, name) => checkbox(t(`setting.${name}`), Boolean(chosen[name]), (on) => (chosen[name] = on));

/**
 * What can still be changed once a tournament has started.
 * @type {(given: Settings, isFinished: boolean) => SettingsFields}
 */
export function lateFields(given, isFinished) {
  const chosen = { ...given };
  const toggles = [
    given.format !== 'arena' && toggle(chosen, 'manual_rounds'),
    toggle(chosen, 'closed'),
    toggle(chosen, 'chat'),
  ];
  return { fields: [nameField(chosen), !isFinished && h('div', toggles)], read: () => ({ ...chosen }) };
}

/**
 * The game's rules, and the position to start from if a program gave one.
 * @type {(chosen: Settings, options: Record<string, Wire.OptionSpec[]>, cleared: () => void, hasBoards: () => boolean) => { element: HTMLElement, draw: () => void }}
 */
function rulesSection(chosen, options, cleared, hasBoards) {
  const element = h('div.stack');
  const useUsualStart = () => {
    chosen.start = null;
    draw();
    cleared();
  };
  const draw = () => {
    const { game, rules, start, rated } = chosen;
    const offered = settable(options[game], rated).filter(({ name }) => !hasBoards() || !SIZE_OPTIONS.includes(name));
    element.hidden = !offered.length;
    element.replaceChildren(
      start && !rated
        ? h('div.row.spread', h('p', t('setting.start')), button(t('setting.start.clear'), useUsualStart))
        : rulesFields(game, offered, rules ?? {}, (rules) => (chosen.rules = rules)),
    );
  };
  draw();
  return { element, draw };
}

/**
 * Every setting. Pupils have no accounts, and their class decides who may enter, so those choices are not offered.
 * @type {(given: Settings, isForClass: boolean) => Promise<SettingsFields>}
 */
export async function allFields(given, isForClass) {
  const chosen = { ...given, minutes: given.minutes ?? USUAL_MINUTES };
  const options = await gameOptions();
  const isForAgents = given.later_boards?.length || (given.closed && !isForClass && agentsCanPlay(given));
  const boards = isForAgents ? boardsField(given, options[given.game]) : null;
  const hasBoards = () => Boolean(boards) && chosen.game === given.game && !chosen.rated && !chosen.start;
  const settings = () => {
    const [first, ...later_boards] = (hasBoards() && boards?.read()) || [];
    return fitted({ ...chosen, rules: { ...chosen.rules, ...first }, later_boards }, options);
  };
  const rules = rulesSection(chosen, options, () => showWhatApplies(), hasBoards);
  const chooseGame = (/** @type {Wire.GameKind} */ game) => {
    Object.assign(chosen, { game, rules: {}, start: null });
    rules.draw();
  };
  /** @type {import('../ui/controls.js').Choice[]} */
  const formats = FORMATS.map((format) => [format, t(`format.${format}`)]);
  const formatChips = chips(t('setting.format'), formats, chosen.format, (format) => Object.assign(chosen, { format }));
  const explanation = h('small');
  const rounds = numberField(chosen, 'rounds', { min: 1, max: 30, placeholder: t('setting.automatic') });
  const minutes = numberField(chosen, 'minutes', { min: 1, max: 720, required: true });
  const pause = numberField(chosen, 'break_s', { min: 0, max: 604800, placeholder: USUAL_BREAK_S });
  const showUp = numberField(chosen, 'show_up_s', { min: 1, max: 2592000, placeholder: t('setting.automatic') });
  const twice = checkbox(t('setting.twice'), chosen.games_per_pairing === 2, (on) => {
    chosen.games_per_pairing = on ? 2 : 1;
  });
  const manual = toggle(chosen, 'manual_rounds');
  const seeded = checkbox(t('setting.seeding'), chosen.seeding === 'rating', (on) => {
    chosen.seeding = on ? 'rating' : 'random';
  });
  const fair = fairStartField(Boolean(chosen.fair_start));
  let wasRated = chosen.rated;
  const showWhatApplies = () => {
    const { format, rated } = chosen;
    patch(explanation, t(`format.${format}.is`));
    rounds.hidden = format !== 'swiss';
    minutes.hidden = format !== 'arena';
    twice.hidden = manual.hidden = pause.hidden = format === 'arena';
    seeded.hidden = isForClass || !isSeedable(format);
    if (rated !== wasRated) rules.draw();
    wasRated = rated;
    if (boards) boards.element.hidden = !hasBoards();
    fair.follow(settings());
  };
  showWhatApplies();
  const strangers = !isForClass && [toggle(chosen, 'rated'), toggle(chosen, 'closed'), toggle(chosen, 'public')];
  const fields = h(
    'div.stack',
    { onchange: showWhatApplies },
    nameField(chosen),
    gameChips(t('setting.game'), chosen.game, chooseGame),
    boards?.element,
    h('div.stack.tight', formatChips, explanation),
    rounds,
    minutes,
    clockField(chosen.clock ?? null, (clock) => (chosen.clock = clock)),
    startField(chosen),
    h('div', fair.element, twice, manual, toggle(chosen, 'chat'), seeded, strangers),
    h('details', h('summary', t('setting.more')), h('div.stack', rules.element, h('div.row.bottom', pause, showUp))),
  );
  return { fields, read: () => ({ ...settings(), fair_start: fair.isChosen() }) };
}
