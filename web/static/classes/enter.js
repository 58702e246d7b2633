// Entering a class in a tournament.
import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate } from '../lib/router.js';
import { button, field, form, select } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { showError } from '../ui/notices.js';
import { attendanceList } from './attendance.js';
import { enterClass, fetchClass, myClasses } from './calls.js';
import { newClassForm } from './new-class.js';

export const strings = ['classes/strings'];
export const styles = ['classes/classes.css'];

/**
 * A class's name, and its list to untick the absent in.
 * @param {string} classId
 * @param {Wire.Tournament} [tournament] If the class has entered it, its withdrawn pupils are unticked.
 */
export async function attendance(classId, tournament) {
  const klass = await fetchClass(classId);
  const entrants = tournament?.classes.some(({ id }) => id === classId) ? tournament.standings : undefined;
  const withdrawn = entrants?.filter((placing) => placing.withdrawn).map(({ player }) => player.id);
  return { name: klass.name, ...attendanceList(klass, withdrawn) };
}

/** Lets the teacher choose one of their classes, or make one, and enters it. @param {string} tournament */
export async function openEnterClassDialog(tournament) {
  const classes = (await myClasses()).filter(({ archived, pupils }) => !archived && pupils > 0);
  const stage = h('div.stack');
  /** @param {string} id */
  const enterNew = async (id) => {
    await enterClass(tournament, id, []);
    dialog.close();
    await navigate(href(`/c/${id}/cards`, { tournament }));
  };
  const showNew = async () => {
    fill(stage, await newClassForm(enterNew));
    stage.querySelector('input')?.focus();
  };
  if (classes.length) {
    const chooser = await classChooser(classes, await api('GET', `/tournaments/${tournament}`), (id, absent) =>
      enterClass(tournament, id, absent).then(() => dialog.close()),
    );
    fill(stage, chooser, button(t('classes.new'), showNew, { kind: 'quiet', icon: 'plus' }));
  } else await showNew();
  const dialog = openDialog(t('classes.enter.title'), stage);
}

/**
 * @param {Wire.ClassSummary[]} classes
 * @param {Wire.Tournament} tournament
 * @param {(id: string, absent: string[]) => Promise<void>} enter
 */
async function classChooser(classes, tournament, enter) {
  let shown = { id: classes[0].id, ...(await attendance(classes[0].id, tournament)) };
  const list = h('div', shown.element);
  /** @param {string} id */
  const choose = async (id) => {
    go.disabled = true;
    const chosen = await attendance(id, tournament).catch(showError);
    if (choice.value !== id) return;
    if (chosen) shown = { id, ...chosen };
    choice.value = shown.id;
    fill(list, shown.element);
    go.disabled = false;
  };
  const choice = select(
    classes.map(({ id, name }) => [id, name]),
    shown.id,
    choose,
  );
  const go = h('button.primary', t('classes.enter'));
  return form(() => enter(shown.id, shown.absent()), field(t('classes.class'), choice), list, h('div.submit', go));
}
