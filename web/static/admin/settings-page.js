import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { lastSeen } from '../lib/last-seen.js';
import { href } from '../lib/paths.js';
import { reloadAtNextPage, setTitle } from '../lib/router.js';
import { limitText } from '../tournaments/labels.js';
import { form } from '../ui/controls.js';
import { confirmAction } from '../ui/dialog.js';
import { adminPage } from './frame.js';
import { choiceControl, daysControl, fixByFlag, switchControl, textControl } from './settings-controls.js';

export const strings = ['admin/strings', 'admin/strings/settings'];
export const styles = ['admin/admin.css', 'admin/settings.css'];

/** @typedef {import('./settings-controls.js').Control} Control */
/** @typedef {Record<string, import('./settings-controls.js').Value>} Values */

const TIMES_TO_KEEP = /** @type {const} */ (['keep_idle_guests_s', 'keep_aborted_games_s', 'keep_agent_games_s']);

/** What has been changed and not saved. It is there again when the administrator comes back. */
const draft = lastSeen('settingsDraft');

/** @returns {Record<string, Control[]>} */
const controlsByGroup = () => ({
  about: [textControl('name', 64), textControl('contact', 200), textControl('rules', 20_000, 8)],
  access: [
    switchControl('members_only'),
    switchControl('registration'),
    choiceControl('organisers', ['anyone', 'accounts', 'appointed']),
    switchControl('agents'),
    choiceControl('agent_organisers', ['anyone', 'accounts', 'appointed']),
  ],
  play: [
    choiceControl('chat', ['on', 'phrases', 'off']),
    switchControl('analysis'),
    switchControl('lists_all_matches'),
  ],
  keep: TIMES_TO_KEEP.map(daysControl),
});

/**
 * Asks first if these changes would delete anything sooner.
 * @param {Values} changes
 */
async function mayDelete(changes) {
  const limited = TIMES_TO_KEEP.filter((name) => changes[name]);
  if (!limited.length) return true;
  // Another administrator may have changed them since the page was drawn.
  /** @type {Wire.SettingsInForce} */
  const { settings } = await api('GET', '/admin/settings');
  const shorter = limited.filter((name) => Number(changes[name]) < (settings[name] ?? Infinity));
  const lines = shorter.map((name) => t(`site.${name}.ask`, { time: limitText(Number(changes[name])) }));
  return !lines.length || confirmAction(t('site.ask'), [...lines, t('site.ask.final')].join(' '), t('site.ask.yes'));
}

/**
 * Updates the masthead and the footer, whose values the server writes into the HTML of a page that loads anew.
 * @param {Wire.SiteSettings} settings
 */
function showInShell({ name, contact, rules }) {
  document.documentElement.dataset.siteName = name;
  document.documentElement.toggleAttribute('data-has-about-page', Boolean(contact || rules));
  dispatchEvent(new Event('sitechange'));
  setTitle(t('admin.tab.settings'));
}

const invitationsLink = () => h('a', { href: href('/admin/invitations') }, t('site.invite'));

/** @param {AbortSignal} signal */
async function draw(signal) {
  /** @type {Wire.SettingsInForce} */
  const inForce = await api('GET', '/admin/settings', { signal });
  const groups = controlsByGroup();
  const controls = Object.values(groups).flat();
  const status = h('p', { role: 'status' });
  const invitations = h('p', invitationsLink());
  /** What each control held when it last showed what is stored. @type {Values} */
  const shown = {};

  /** @type {(settings: Wire.SiteSettings, which: Control[]) => void} */
  const show = (settings, which) => {
    for (const control of which) {
      control.show(settings[control.name] ?? null);
      shown[control.name] = control.read();
    }
    invitations.hidden = !settings.members_only;
  };
  /** @type {(which: Control[]) => Values} */
  const valuesOf = (which) => Object.fromEntries(which.map(({ name, read }) => [name, read()]));
  const touched = () => controls.filter(({ name, read }) => read() !== shown[name]);
  const showUnsaved = () => {
    draft.set(valuesOf(touched()));
    fill(status, touched().length > 0 && t('site.unsaved'));
  };

  async function save() {
    const before = valuesOf(controls);
    const changes = valuesOf(touched());
    if (!(await mayDelete(changes))) return;
    /** @type {Wire.SettingsInForce} */
    const { settings } = await api('PATCH', '/admin/settings', { body: changes, repeatable: true });
    // Other pages hold on to the old switches.
    reloadAtNextPage();
    draft.set(null);
    if (signal.aborted) return;
    // What was typed while the answer was on its way stays.
    Object.assign(shown, changes);
    show(
      settings,
      controls.filter(({ name, read }) => read() === before[name]),
    );
    showInShell(settings);
    if (touched().length) showUnsaved();
    else fill(status, changes.members_only ? [t('site.closed'), ' ', invitationsLink()] : t('site.saved'));
  }

  for (const control of controls) {
    if (control.name in inForce.flags) fixByFlag(control, inForce.flags[control.name]);
    if (control.name === 'members_only') control.element.append(invitations);
  }
  show(inForce.settings, controls);
  /** @type {Values} */
  const unsaved = draft.get() ?? {};
  for (const { name, show } of controls) if (name in unsaved && !(name in inForce.flags)) show(unsaved[name]);
  showUnsaved();
  const cards = Object.entries(groups).map(([group, members]) =>
    h(
      'section.card.stack',
      h('h2', t(`site.group.${group}`)),
      group === 'keep' && h('p', t('site.group.keep.hint')),
      members.map(({ element }) => element),
    ),
  );
  const bar = h('div.save-bar', h('button.primary', t('save')), status);
  const element = form(save, cards, bar);
  // A refusal must show beside the button, wherever the page is scrolled to.
  bar.append(/** @type {Element} */ (element.lastElementChild));
  element.classList.add('site-settings');
  element.addEventListener('input', showUnsaved);
  return element;
}

/** @param {import('../lib/router.js').PageContext} context */
export const render = ({ signal }) => adminPage('settings', signal, () => draw(signal));
