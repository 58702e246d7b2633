import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { loadDescription, orMissing } from './description.js';
import { bodyView } from './fields.js';
import { codeBlock, markdown } from './markdown.js';
import { card, wayBack } from './parts.js';

export const strings = ['reference/strings'];
export const styles = ['reference/reference.css'];

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const { channels, schemas, socketGuide } = await loadDescription(signal);
  const channel = orMissing(channels.find(({ name }) => name === params.name));
  setTitle(channel.address);
  return h(
    'div.page.reference',
    wayBack(),
    h('header.stack.tight', h('h1', h('code', channel.address)), markdown(channel.description)),
    codeBlock(location.origin.replace('http', 'ws') + channel.address),
    card(t('reference.fromClient'), bodyView(channel.fromClient, schemas)),
    card(t('reference.fromServer'), bodyView(channel.fromServer, schemas)),
    h('article.card', markdown(socketGuide)),
  );
}
