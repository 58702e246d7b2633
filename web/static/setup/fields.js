// Fields that choose a setup. These need setup/strings and setup/strings/fields.
import { GAMES, gameName, knownGame, loadAllGames } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { hasString, t } from '../lib/i18n.js';
import { stored } from '../lib/storage.js';
import { chips, field, select } from '../ui/controls.js';
import { describeClock, describeRule } from './describe.js';

/** @typedef {import('../games/types.d.ts').Rules} Rules */
/** @typedef {Wire.OptionSpec & { isOptIn?: boolean }} Option */

/** @type {(Wire.Clock | null)[]} */
const CLOCKS = [
  null,
  ...[
    [60, 1],
    [180, 2],
    [300, 3],
    [600, 5],
    [900, 10],
  ].map(([initial_s, increment_s]) => ({ initial_s, increment_s })),
  ...[1, 3, 7].map((days_per_move) => ({ days_per_move })),
];

/** @type {Wire.GameList | undefined} */
let offered;
const lastOffered = stored('games', /** @type {Wire.GameList | null} */ (null));

/** With no connection, the list as last seen will do. @returns {Promise<Wire.GameList>} */
async function fetchGames() {
  const list = await api('GET', '/games').catch((error) => lastOffered.get() ?? Promise.reject(error));
  lastOffered.set(list);
  return list;
}

/** Each game's options, as the server lists them. It loads every game too, for the options' words. */
export async function gameOptions() {
  const [list] = await Promise.all([offered ?? fetchGames(), loadAllGames()]);
  offered = list;
  // A list that an older version stored has no opt-in options.
  return Object.fromEntries(
    list.games.map(({ game, options, opt_in_options: optIn = [] }) => [
      game,
      /** @type {Option[]} */ ([...options, ...optIn.map((option) => ({ ...option, isOptIn: true }))]),
    ]),
  );
}

/** @type {(legend: string, chosen: Wire.GameKind, change: (game: Wire.GameKind) => void) => HTMLElement} */
export const gameChips = (legend, chosen, change) =>
  chips(
    legend,
    GAMES.map((game) => [game, gameName(game)]),
    chosen,
    (game) => change(knownGame(game)),
  );

/** @param {Option} option */
const defaultOf = (option) => ('choices' in option ? option.choices[0] : option.default);

/**
 * Every option's value: the one given, or else its default. As in a match, an opt-in one at its default is left out.
 * @type {(options: Option[], given?: Rules | null) => Rules}
 */
export const withDefaults = (options, given) =>
  Object.fromEntries(
    options.flatMap((option) => {
      const value = given?.[option.name] ?? defaultOf(option);
      return option.isOptIn && value === defaultOf(option) ? [] : [[option.name, value]];
    }),
  );

/**
 * The options that a game may set. A rated one may set only those that are opt-in.
 * @type {(options: Option[], isRated?: boolean) => Option[]}
 */
export const settable = (options, isRated) => options.filter(({ isOptIn }) => isOptIn || !isRated);

/**
 * A field for each option of a game.
 * @type {(game: Wire.GameKind, options: Wire.OptionSpec[], given: Rules, change: (rules: Rules) => void) => HTMLElement}
 */
export function rulesFields(game, options, given, change) {
  let rules = withDefaults(options, given);
  const fields = options.map((option) => {
    const { name } = option;
    const values =
      'choices' in option
        ? option.choices
        : Array.from({ length: option.max - option.min + 1 }, (_, at) => option.min + at);
    const hint = h('span');
    const chosen = () => String(rules[name] ?? defaultOf(option));
    const explain = () => {
      const key = `${game}.rule.${name}.${chosen()}.hint`;
      fill(hint, hasString(key) && t(key));
    };
    const choose = (/** @type {string} */ value) => {
      rules = withDefaults(options, { ...rules, [name]: 'choices' in option ? value : Number(value) });
      change(rules);
      explain();
    };
    explain();
    const control = select(
      values.map((value) => [String(value), describeRule(game, name, value)]),
      chosen(),
      choose,
    );
    const element = field(t(`${game}.rule.${name}`), control, 'choices' in option && hint);
    return { element, wide: 'choices' in option };
  });
  const those = (/** @type {boolean} */ wide) =>
    fields.filter((each) => each.wide === wide).map((each) => each.element);
  return h('div.stack', those(false).length > 0 && h('div.row', those(false)), those(true));
}

/**
 * The usual clocks, and one of the reader's own.
 * @type {(given: Wire.Clock | null, change: (clock: Wire.Clock | null) => void) => HTMLElement}
 */
export function clockField(given, change) {
  const live = given && 'initial_s' in given ? given : { initial_s: 1200, increment_s: 0 };
  const minutes = h('input', {
    type: 'number',
    min: 0.25,
    max: 1440,
    step: 0.25,
    required: true,
    value: live.initial_s / 60,
  });
  const seconds = h('input', { type: 'number', min: 0, max: 3600, required: true, value: live.increment_s ?? 0 });
  const own = h(
    'div.row',
    { oninput: () => choose('own') },
    field(t('clock.own.minutes'), minutes),
    field(t('clock.own.seconds'), seconds),
  );
  const reveal = (/** @type {boolean} */ shown) => (own.hidden = minutes.disabled = seconds.disabled = !shown);
  const choose = (/** @type {string} */ value) => {
    reveal(value === 'own');
    change(
      value === 'own'
        ? { initial_s: Math.round(minutes.valueAsNumber * 60) || 60, increment_s: seconds.valueAsNumber || 0 }
        : CLOCKS[Number(value)],
    );
  };
  const usual = CLOCKS.findIndex((clock) => describeClock(clock) === describeClock(given));
  reveal(usual < 0);
  /** @type {import('../ui/controls.js').Choice[]} */
  const choices = CLOCKS.map((clock, at) => [String(at), describeClock(clock)]);
  return h(
    'div.stack.tight',
    field(t('clock'), select([...choices, ['own', t('clock.own')]], usual < 0 ? 'own' : String(usual), choose)),
    own,
  );
}

/** @returns {import('../ui/controls.js').Choice[]} */
export const botLevels = () => [...'12345678'].map((level) => [level, t(`bot.${level}`)]);
