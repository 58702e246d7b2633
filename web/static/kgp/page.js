import { site } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { setTitle } from '../lib/router.js';
import { publicLink } from '../ui/share.js';
import { ladderCard, ladderPage } from './ladder.js';
import { ownAgentCard } from './own-agent.js';

export const strings = ['tournaments/strings', 'kgp/strings'];
export const styles = ['kgp/agents.css'];

/** @type {(freeplay: Wire.FreePlay, link: string, membersOnly: boolean) => HTMLElement} */
function connectingCard({ pits, seeds, move_s: seconds, tcp_port }, link, membersOnly) {
  const address = (/** @type {string} */ label, /** @type {string} */ text) => h('p', label, ' ', h('code', text));
  return h(
    'section.card.stack.tight',
    h('h2', t('agents.connect')),
    address('WebSocket', link.replace('http', 'ws')),
    tcp_port !== null && address('TCP', `${new URL(link).hostname}:${tcp_port}`),
    h('p', t(membersOnly ? 'agents.token.member' : 'agents.token')),
    h('p', t('agents.freeplay', { pits, seeds, seconds })),
  );
}

/** @param {Wire.SiteInfo} site */
const organisingLink = ({ agent_organisers: who }) =>
  h(
    'div.stack.tight',
    h('a.button', { href: href('/tournaments/new', { agents: 1 }) }, t('agents.tournament')),
    who !== 'anyone' && h('small', t(`agents.organisers.${who}`)),
  );

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ signal }) {
  setTitle(t('agents.title'));
  const [first, link, settings] = await Promise.all([ladderPage(null, signal), publicLink('/socket'), site()]);
  const tasks = h(
    'div.stack',
    settings.agents ? connectingCard(first.freeplay, link, settings.members_only) : h('p.notice', t('agents.off')),
    ownAgentCard(),
    settings.agents && organisingLink(settings),
  );
  return h(
    'div.page.agents',
    h('header.stack.tight', h('h1', t('agents.title')), h('p.muted', t('agents.about'))),
    h('div.grid', tasks, ladderCard(first, signal)),
  );
}
