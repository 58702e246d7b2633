// A student's own agent: its tournaments, and the way out of them. Its token is kept only in this page's memory.
import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { sizeText, statusBadge } from '../tournaments/labels.js';
import { button, field, form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { announce } from '../ui/notices.js';
import { patch } from '../ui/patch.js';

/** @typedef {(path: string, body?: object) => Promise<void>} Call Calls a route as the agent, and shows its answer. */

/** @type {(entry: Wire.AgentEntry, refused: Wire.Player[], call: Call) => HTMLElement} */
function entryLine({ tournament, withdrawn }, refused, call) {
  const { id, name, organiser, series } = tournament;
  const withdraw = async () => {
    const text = t('own.withdraw.is', { name: organiser.name });
    if (await confirmAction(t('own.withdraw.asks', { name }), text, t('own.withdraw')))
      await call('/agents/withdrawals', { tournament: id });
  };
  // One that somebody else has withdrawn can still be brought back.
  const isOutForGood = withdrawn && refused.some((each) => each.id === organiser.id);
  const facts = [t('own.organiser', { name: organiser.name }), series && sizeText(series.size)];
  return h(
    'li.item.wraps',
    { 'data-key': id },
    h('span', h('a', { href: href(`/t/${id}`) }, h('bdi', name)), h('small', facts.filter(Boolean).join(' · '))),
    h(
      'div.row',
      withdrawn ? h('span.badge.bad', t('entrant.withdrawn')) : statusBadge(tournament),
      !isOutForGood && button(t('own.withdraw'), withdraw),
    ),
  );
}

/** @type {(organiser: Wire.Player, call: Call) => HTMLElement} */
const refusalLine = ({ id, name }, call) =>
  h(
    'li.item.wraps',
    { 'data-key': id },
    h('span', h('bdi', name)),
    button(t('own.allow'), () => call('/agents/consents', { organiser: id })),
  );

/** @type {(answer: Wire.AgentEntries, call: Call) => import('../lib/dom.js').Child} */
function entriesView({ agent, entries, refused_organisers: refused }, call) {
  const entryLines = entries.map((entry) => entryLine(entry, refused, call));
  const refusalLines = refused.map((organiser) => refusalLine(organiser, call));
  return [
    h('h3', t('own.entries', { name: agent.name })),
    entries.length ? h('ul.list', { 'data-key': 'entries' }, entryLines) : h('p.muted', t('own.entries.none')),
    refused.length > 0 && [
      h('h3', t('own.refused')),
      h('small', t('own.refused.is')),
      h('ul.list', { 'data-key': 'refused' }, refusalLines),
    ],
  ];
}

export function ownAgentCard() {
  const input = h('input', { type: 'password', required: true, autocomplete: 'off' });
  const answers = h('div.stack.tight');
  const lookUp = () => {
    const token = input.value;
    /** @type {Call} */
    const call = async (path, body) => {
      /** @type {Wire.AgentEntries} */
      const answer = await api('POST', path, { body: { auth_token: token, ...body }, repeatable: true });
      patch(answers, entriesView(answer, call));
      announce(t('own.entries', { name: answer.agent.name }));
    };
    // The buttons that `patch` keeps would still hold another agent's token.
    answers.replaceChildren();
    return call('/agents/entries');
  };
  const asking = form(lookUp, field(t('own.token'), input, t('own.token.hint')), h('button', t('own.show')));
  return h('details.card.own-agent', h('summary', t('own.title')), h('div.stack', asking, answers));
}
