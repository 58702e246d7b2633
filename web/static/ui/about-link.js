import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { hasAboutPage } from '../lib/site-name.js';

/** For a form: it opens another tab, so that nothing typed is lost. */
export const aboutLink = () =>
  hasAboutPage() && h('p', h('a', { href: href('/about'), target: '_blank' }, t('nav.about')));
