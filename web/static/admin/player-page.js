import { api, nullIfNotFound } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime, locale, t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { navigate, rewriteAddress, setTitle } from '../lib/router.js';
import { toast } from '../ui/notices.js';
import { adminPage } from './frame.js';
import { logList } from './log-list.js';
import { askForName, playerActions } from './player-actions.js';
import { playerBadges } from './player-badges.js';

export const strings = ['admin/strings', 'admin/strings/players', 'admin/strings/log'];
export const styles = ['admin/admin.css'];

/** @type {(label: string, value: import('../lib/dom.js').Child) => HTMLElement[]} */
const fact = (label, value) => [h('dt', label), h('dd', value)];

/** @param {Wire.PlayerDetails} details */
const facts = ({ player, kind, created_at, games, classes, owner }) =>
  h(
    'dl.admin-facts',
    fact(t('manage.kind'), t(`manage.kind.${kind}`)),
    owner && fact(t('manage.owner'), h('a', { href: href(`/admin/players/${owner.id}`) }, h('bdi', owner.name))),
    fact(t('manage.created'), formatTime(created_at)),
    fact(t('manage.games'), games.toLocaleString(locale)),
    classes > 0 && fact(t('manage.classes'), classes),
    fact(t('manage.id'), player.id),
  );

/** `?rename` opens the dialog that takes a name down. @param {import('../lib/router.js').PageContext} context */
export function render({ params, query, signal }) {
  const path = `/admin/players/${params.id}`;
  const changed = () => {
    if (signal.aborted) return;
    toast(t('manage.done'));
    navigate(href(path), { replace: true });
  };
  return adminPage('players', signal, async (me) => {
    /** @type {Wire.PlayerDetails | null} */
    const details = await api('GET', path, { signal }).catch(nullIfNotFound);
    if (!details) return h('p.empty', t('manage.gone'));
    const { player } = details;
    const log = await logList(signal, player.id);
    const context = { details, me, changed };
    setTitle(player.name);
    rewriteAddress(href(path));
    if (query.has('rename') && details.may_change) askForName(context);
    return [
      h(
        'section.card.stack',
        h('div.row', h('h2.admin-words', h('bdi', player.name)), playerBadges(details)),
        facts(details),
        // Only their own class can see the profile of a class-only pupil.
        details.kind !== 'pupil' && h('p', h('a', { href: href(`/p/${player.id}`) }, t('manage.profile'))),
        playerActions(context),
      ),
      h('section.card.stack.tight', h('h2', t('manage.history')), log),
    ];
  });
}
