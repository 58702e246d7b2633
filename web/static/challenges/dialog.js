// The dialog that sets up a challenge or a lobby game. It needs setup/strings, setup/strings/fields and challenges/strings.
import { DEFAULT_GAME } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { fairStartField } from '../setup/fair-start.js';
import { clockField, gameChips, gameOptions, rulesFields, settable } from '../setup/fields.js';
import { checkbox, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';

/** @type {(title: string, mayBeRated: boolean, send: (setup: object) => Promise<unknown>, mayBePublic?: boolean) => Promise<void>} */
export async function askForGame(title, mayBeRated, send, mayBePublic = false) {
  const options = await gameOptions();
  const setup = {
    game: DEFAULT_GAME,
    rated: false,
    public: false,
    rules: {},
    clock: /** @type {Wire.Clock | null} */ ({ initial_s: 600, increment_s: 5 }),
  };
  const rules = h('div');
  const fair = fairStartField(false);
  /** @param {Partial<typeof setup>} changes */
  const reset = (changes) => {
    const { game, rated } = Object.assign(setup, changes, { rules: {} });
    const offered = settable(options[game], rated);
    const fields = rulesFields(game, offered, {}, (rules) => fair.follow(Object.assign(setup, { rules })));
    fair.follow(setup);
    fill(
      rules,
      rated && h('small', t('rated.terms')),
      offered.length > 0 && h('details', h('summary', t('players.rules')), fields),
    );
  };
  reset({});
  const dialog = openDialog(
    title,
    form(
      () => send({ ...setup, fair_start: fair.isChosen() }).then(() => dialog.close()),
      gameChips(t('players.game'), setup.game, (game) => reset({ game })),
      clockField(setup.clock, (clock) => (setup.clock = clock)),
      mayBeRated ? checkbox(t('rated'), false, (rated) => reset({ rated })) : h('small', t('rated.needs')),
      mayBePublic && checkbox(t('challenge.makePublic'), false, (checked) => (setup.public = checked)),
      fair.element,
      rules,
      h('button.primary', t('players.propose')),
    ),
  );
}
