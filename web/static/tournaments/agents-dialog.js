// Entering agents: all that are connected, all on the ladder, or a ticked choice. It needs tournaments/strings/organiser.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { toast } from '../ui/notices.js';

/** @typedef {import('./live-tournament.js').LiveTournament} LiveTournament */

const PAGE = 200;
/** As many as a tournament holds. */
const MOST_OFFERED = 1000;

/** @param {AbortSignal} signal */
async function wholeLadder(signal) {
  /** @type {Map<string, Wire.Agent>} */
  const agents = new Map();
  /** @type {string | null} */
  let cursor = null;
  do {
    /** @type {Wire.Ladder} */
    const page = await api('GET', '/agents', { query: { cursor, limit: PAGE }, signal });
    for (const agent of page.agents) agents.set(agent.player.id, agent);
    cursor = page.next;
  } while (cursor && agents.size < MOST_OFFERED);
  return [...agents.values()];
}

/** @param {Wire.Agent} agent */
const tickBox = ({ player, authors, connected }) =>
  h(
    'label.check.agent-choice',
    h('input', { type: 'checkbox', name: 'player', value: player.id }),
    h('span', h('bdi', player.name), authors && h('small', h('bdi', authors))),
    connected && h('span.badge.good', t('entrant.connected')),
  );

/** @param {Wire.EnteredAgents} entered */
function report({ added, refused }) {
  const summary = t('organiser.agents.added', { count: added.length });
  if (!refused.length) return toast(summary);
  const names = refused.map(({ name }) => h('li', h('bdi', name)));
  openDialog(t('organiser.agent'), h('p', summary), h('p', t('organiser.agents.refused')), h('ul', names));
}

/** @param {LiveTournament} live */
export async function chooseAgents(live) {
  const { path, signal } = live;
  /** @type {[Wire.Agent[], Wire.Tournament]} */
  const [agents, { standings }] = await Promise.all([wholeLadder(signal), api('GET', path, { signal })]);
  if (!agents.length) return void openDialog(t('organiser.agent'), h('p', t('organiser.agent.none')));
  const playing = new Set(standings.filter(({ withdrawn }) => !withdrawn).map(({ player }) => player.id));
  const others = agents.filter(({ player }) => !playing.has(player.id));
  others.sort((a, b) => a.player.name.localeCompare(b.player.name));

  /** @param {Wire.AgentChoice} body */
  const enter = async (body) => {
    const entered = await live.act('POST', '/agents', { body, idempotencyKey: true });
    dialog.close();
    report(entered);
  };
  const enterTicked = (/** @type {FormData} */ data) => enter({ players: data.getAll('player').map(String) });
  const connected = agents.filter((agent) => agent.connected).length;
  const choice = h('fieldset', h('legend', t('organiser.agents.choose')), others.map(tickBox));
  const dialog = openDialog(
    t('organiser.agent'),
    button(t('organiser.agents.connected', { count: connected }), () => enter({ all: 'connected' }), {
      kind: 'primary',
    }),
    button(t('organiser.agents.ladder', { count: agents.length }), () => enter({ all: 'ladder' })),
    others.length > 0 && form(enterTicked, choice, h('button.ticked-agents', t('organiser.agents.ticked'))),
  );
}
