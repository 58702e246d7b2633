// The dialog that sets up a challenge or a lobby game. It needs the `games`, `setup` and `players` strings.
import { GAMES } from '../games/index.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { checkbox, chips, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { clockField, gameOptions, rulesFields } from '../setup/fields.js';

/** @type {(chosen: string, change: (game: string) => void) => HTMLElement} */
export const gameChips = (chosen, change) =>
  chips(
    t('players.game'),
    GAMES.map((game) => [game, t(`game.${game}`)]),
    chosen,
    change,
  );

/** @type {(title: string, mayBeRated: boolean, send: (wish: object) => Promise<unknown>) => Promise<void>} */
export async function askForGame(title, mayBeRated, send) {
  const options = await gameOptions();
  const wish = {
    game: 'kalah',
    rated: false,
    rules: {},
    clock: /** @type {Wire.Clock | null} */ ({ initial_s: 600, increment_s: 5 }),
  };
  const rules = h('div');
  /** A rated game has the default rules. @param {Partial<typeof wish>} changes */
  const reset = (changes) => {
    const { game, rated } = Object.assign(wish, changes, { rules: {} });
    const fields = rulesFields(game, options[game], {}, (chosen) => (wish.rules = chosen));
    fill(rules, rated ? h('small', t('rated.terms')) : h('details', h('summary', t('players.rules')), fields));
  };
  reset({});
  const dialog = openDialog(
    title,
    form(
      () => send(wish).then(() => dialog.close()),
      gameChips(wish.game, (game) => reset({ game })),
      clockField(wish.clock, (clock) => (wish.clock = clock)),
      mayBeRated ? checkbox(t('rated'), false, (rated) => reset({ rated })) : h('small', t('rated.needs')),
      rules,
      h('button.primary', t('players.propose')),
    ),
  );
}
