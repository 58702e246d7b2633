import { DEFAULT_GAME, GAMES, loadedGame } from '../games/index.js';
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, setTitle } from '../lib/router.js';
import { clockField, gameChips, gameOptions, rulesFields } from '../setup/fields.js';
import { checkbox, chips, field, form } from '../ui/controls.js';

export const strings = [
  'setup/strings',
  'setup/strings/fields',
  'tournaments/strings',
  'tournaments/strings/organiser',
];

/** @type {Wire.Format[]} */
const FORMATS = ['swiss', 'round_robin', 'knockout'];

/**
 * A blank field leaves the choice to the server.
 * @param {HTMLInputElement} input
 */
const given = (input) => (input.value && !input.disabled ? input.valueAsNumber : undefined);

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ query }) {
  setTitle(t('tournaments.new'));
  const options = await gameOptions();
  const forAgents = query.has('agents');
  const game = (forAgents && GAMES.find((each) => loadedGame(each).agents)) || DEFAULT_GAME;
  const { agents } = loadedGame(game);
  /** @type {Wire.NewTournament} */
  const asked = {
    name: '',
    format: 'swiss',
    game,
    rules: forAgents ? { ...agents?.suggested, ...agents?.required } : {},
    clock: { initial_s: 180, increment_s: forAgents ? 10 : 2 },
    games_per_pairing: forAgents ? 2 : 1,
    closed: forAgents,
    chat: true,
  };
  const name = h('input', { required: true, maxlength: 64 });
  const rounds = h('input', { type: 'number', min: 1, max: 30, placeholder: t('setting.automatic') });
  const pause = h('input', { type: 'number', min: 0, max: 604800, placeholder: 10 });
  const showUp = h('input', { type: 'number', min: 1, max: 2592000, placeholder: t('setting.automatic') });
  const rules = h('div');
  const explanation = h('small');
  const roundsField = field(t('setting.rounds'), rounds);

  const drawRules = () =>
    fill(
      rules,
      rulesFields(asked.game, options[asked.game], asked.rules ?? {}, (chosen) => (asked.rules = chosen)),
    );
  const chooseGame = (/** @type {string} */ game) => {
    Object.assign(asked, { game, rules: {} });
    drawRules();
  };
  const chooseFormat = (/** @type {string} */ format) => {
    Object.assign(asked, { format });
    roundsField.hidden = rounds.disabled = format !== 'swiss';
    fill(explanation, t(`format.${format}.is`));
  };
  const toggle = (/** @type {'manual_rounds' | 'closed' | 'public' | 'chat'} */ setting) =>
    checkbox(t(`setting.${setting}`), Boolean(asked[setting]), (on) => (asked[setting] = on));
  const submit = async () => {
    const body = { ...asked, name: name.value, rounds: given(rounds), break_s: given(pause), show_up_s: given(showUp) };
    const { id } = await api('POST', '/tournaments', { body, asPlayer: true, idempotencyKey: true });
    await navigate(href(`/t/${id}`), { replace: true });
  };
  drawRules();
  chooseFormat(asked.format);
  const fields = form(
    submit,
    field(t('setting.name'), name),
    gameChips(t('setting.game'), asked.game, chooseGame),
    h(
      'div.stack.tight',
      chips(
        t('setting.format'),
        FORMATS.map((format) => [format, t(`format.${format}`)]),
        asked.format,
        chooseFormat,
      ),
      explanation,
    ),
    roundsField,
    clockField(asked.clock ?? null, (clock) => (asked.clock = clock)),
    h(
      'div',
      checkbox(t('setting.twice'), asked.games_per_pairing === 2, (on) => (asked.games_per_pairing = on ? 2 : 1)),
      toggle('manual_rounds'),
      toggle('closed'),
      toggle('chat'),
      toggle('public'),
    ),
    h(
      'details',
      h('summary', t('setting.more')),
      h(
        'div.stack',
        rules,
        h('div.row.bottom', field(t('setting.break_s'), pause), field(t('setting.show_up_s'), showUp)),
      ),
    ),
    h('button.primary', t('setting.create')),
  );
  return h('div.page.narrow', h('h1', t('tournaments.new')), h('div.card', fields));
}
