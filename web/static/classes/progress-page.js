import { matchItem } from '../history/matches.js';
import { ApiError, api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { rewriteAddress } from '../lib/router.js';
import { session } from '../lib/storage.js';
import { button } from '../ui/controls.js';
import { download, sheetStyle } from '../ui/download.js';
import { showError } from '../ui/notices.js';
import { pagedList } from '../ui/paged.js';
import { classHeader } from './header.js';
import { choiceFields, isBackwards, progressQuery, readChoice } from './progress-period.js';
import { practiceLists } from './progress-practice.js';
import { figuresOf, progressTable, timeText } from './progress-table.js';
import { signInFirst } from './sign-in-first.js';

export const strings = ['history/strings', 'classes/strings', 'classes/strings/progress'];
export const styles = ['history/history.css', 'classes/classes.css', 'classes/progress.css'];

/** The whole class, or with `?pupil=` one pupil. @param {import('../lib/router.js').PageContext} context */
export async function render({ params, query, signal }) {
  if (!session.get()) return signInFirst();
  const path = `/classes/${params.id}`;
  const pupilId = query.get('pupil');
  const choice = readChoice(query);
  const address = (/** @type {string | null} */ pupil) => href(`/c/${params.id}/progress`, { ...choice, pupil });
  const table = progressTable((pupil) => address(pupil.player.id));
  const status = h('p.muted', { role: 'status' });
  const content = h('section.card.stack.tight.progress');
  const save = () => download(`${path}/progress.csv`, { ...progressQuery(choice), ...sheetStyle() }, path);
  let latest = 0;

  /** @param {Wire.Progress} progress */
  function wholeClass({ pupils }) {
    if (!pupils.length) return h('p.empty', t('progress.noPupils'));
    table.show(pupils);
    return [table.element, h('div.row', button(t('progress.save'), save, { icon: 'download' }))];
  }

  /** @param {Wire.Progress} progress */
  async function onePupil({ pupils }) {
    const pupil = pupils.find(({ player }) => player.id === pupilId);
    if (!pupil) throw new ApiError({ code: 'not_found' });
    const filter = progressQuery(choice);
    const games = await pagedList(async (cursor) => {
      /** @type {Wire.PupilGames} */
      const { matches, next } = await api('GET', `${path}/pupils/${pupilId}/matches`, {
        query: { ...filter, cursor },
        signal,
      });
      return { items: matches.map((match) => matchItem(match, pupilId, timeText(match.played_ms))), next };
    }, t('progress.noGames'));
    /** @type {Wire.PupilPractice} */
    const practice = await api('GET', `${path}/pupils/${pupilId}/practice`, { query: filter, signal });
    const lists = await practiceLists(practice, pupil.puzzles_tried);
    const figures = figuresOf(pupil).map(([name, value]) => h('div', h('dt', name), h('dd', value)));
    return [
      h('div.row.spread', h('h2.person', h('bdi', pupil.label)), h('a', { href: address(null) }, t('progress.back'))),
      h('div.total', h('dl', figures)),
      lists.length > 0 && h('h3', t('progress.games')),
      games,
      lists,
    ];
  }

  async function refresh() {
    const asked = ++latest;
    content.hidden = isBackwards(choice);
    if (content.hidden) return fill(status, t('progress.backwards'));
    /** @type {Wire.Progress} */
    const progress = await api('GET', `${path}/progress`, {
      query: { ...progressQuery(choice), pupil: pupilId },
      signal,
    });
    if (asked !== latest) return;
    const shown = pupilId ? await onePupil(progress) : wholeClass(progress);
    if (asked !== latest) return;
    const count = progress.pupils.filter(
      (pupil) => pupil.games || pupil.puzzles_tried || pupil.lessons_finished,
    ).length;
    fill(
      status,
      !pupilId && progress.pupils.length > 0 && t('progress.active', { count, all: progress.pupils.length }),
    );
    fill(content, shown);
  }

  function changed() {
    rewriteAddress(address(pupilId));
    // Figures of the old period must not stand under the new one's name.
    refresh().catch((error) => {
      content.hidden = true;
      fill(status);
      showError(error);
    });
  }

  /** @type {[Wire.Class, void]} */
  const [klass] = await Promise.all([api('GET', path, { signal }), refresh()]);
  return h(
    'div.page.class',
    classHeader(klass, 'progress'),
    choiceFields(choice, changed),
    status,
    content,
    h('small', t('progress.about'), ' ', t('progress.aboutPractice')),
  );
}
