// Offers a started game's frame and picture, for another site. It is loaded on demand.
import { gameName } from '../games/index.js';
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t, translateGivenName } from '../lib/i18n.js';
import { isMembersOnly } from '../lib/members.js';
import { href } from '../lib/paths.js';
import { button, field } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { copy, loopbackNotice, publicLink } from '../ui/share.js';

export const strings = ['embed-dialog/strings'];

/** @typedef {{ match: Wire.Match, ply?: number, near?: Wire.Seat | null }} Shown The latest position, if no `ply`. */

/** A button that opens the dialog. @param {Shown} shown */
export const render = (shown) => button(t('embedding.title'), () => offerEmbedding(shown));

/** @param {Shown} shown */
export async function offerEmbedding({ match, ply, near }) {
  /** @type {[Wire.EmbeddedMatch, string]} */
  const [embedded, site] = await Promise.all([api('GET', `/matches/${match.id}/embed`), publicLink('')]);
  const names = embedded.names.map((name, seat) => (name === null ? t(`seat.${seat}`) : translateGivenName(name)));
  const title = `${names.join(' – ')} · ${gameName(match.game)}`;
  const shownPly = Math.min(ply ?? Infinity, embedded.moves.length);
  const side = near || null;
  const isAtEnd = !embedded.result || shownPly === embedded.moves.length;
  const frameUrl = site + href(`/embed/${match.id}`, { side, ply: isAtEnd ? null : shownPly }).slice(href('').length);
  const picture = (/** @type {string} */ format) =>
    href(`/api/v1/matches/${match.id}/picture.${format}`, { ply: shownPly, side });
  const image = h('img', { src: picture('svg'), alt: t('embedding.alt', { title, ply: shownPly }), width: 1200 });
  Object.assign(image.style, { width: '100%', aspectRatio: '40 / 21', borderRadius: '10px' });
  const save = (/** @type {string} */ format) =>
    h(
      'a.button',
      { href: picture(format), download: `${match.game}-${shownPly}.${format}` },
      t('embedding.save', { format: format.toUpperCase() }),
    );
  const hasPupil = embedded.names.includes(null) && !match.imported;
  openDialog(
    t('embedding.title'),
    isMembersOnly() ? h('p.notice', t('embedding.closed')) : snippetBox(frameUrl, title, hasPupil),
    h('div.stack.tight', h('h3', t('embedding.picture')), image, h('div.row', save('png'), save('svg'))),
  );
}

/** @type {(src: string, title: string, hasPupil: boolean) => HTMLElement} */
function snippetBox(src, title, hasPupil) {
  const frame = h('iframe', { src, title, width: 480, height: 420, loading: 'lazy' });
  Object.assign(frame.style, { maxWidth: '100%', border: '0' });
  // eslint-disable-next-line no-restricted-properties -- It is only read, so that the browser escapes the names.
  const snippet = h('textarea', { readonly: true, rows: 3, onfocus: () => snippet.select() }, frame.outerHTML);
  return h(
    'div.stack.tight',
    field(t('embedding.snippet'), snippet, t('embedding.hint')),
    hasPupil && h('p.notice', t('embedding.pupil')),
    button(t('embedding.copy'), () => copy(snippet, 'embedding'), { kind: 'primary', icon: 'copy' }),
    loopbackNotice(src),
  );
}
