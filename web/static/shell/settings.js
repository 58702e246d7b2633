import { api, ensureSession } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { LANGUAGES, formatTime, isGivenName, t } from '../lib/i18n.js';
import { isOutsider } from '../lib/members.js';
import { accountHref, href, openRoomId } from '../lib/paths.js';
import { updatePlayer } from '../lib/session.js';
import { session, settings } from '../lib/storage.js';
import { myClass } from '../players/my-class.js';
import { notificationSettings } from '../push/settings.js';
import { button, checkbox, chips, field, form } from '../ui/controls.js';
import { openDialog } from '../ui/dialog.js';
import { shareBox } from '../ui/share.js';

export const strings = ['shell/strings', 'push/strings'];

/** @type {(prefix: string, values: string[]) => import('../ui/controls.js').Choice[]} */
const named = (prefix, values) => values.map((value) => [value, t(`${prefix}.${value}`)]);

export function openSettings() {
  const { language, theme, speed, sound, clockwise } = settings;
  const switchLanguage = (/** @type {string} */ chosen) => {
    language.set(chosen);
    location.reload();
  };
  openDialog(
    t('settings'),
    // A pupil's name is their teacher's to change.
    !myClass() && !isOutsider() && nameForm(),
    h(
      'div.stack.tight',
      chips(
        t('settings.language'),
        [['auto', t('settings.auto')], ...Object.entries(LANGUAGES)],
        language.get(),
        switchLanguage,
      ),
      h('small', t('settings.translations')),
    ),
    chips(t('settings.theme'), named('settings', ['auto', 'light', 'dark']), theme.get(), theme.set),
    chips(t('settings.speed'), named('settings.speed', ['slow', 'normal', 'fast', 'off']), speed.get(), speed.set),
    h(
      'div',
      checkbox(t('settings.sound'), sound.get(), sound.set),
      checkbox(t('settings.confirmMoves'), settings.confirmMoves.get(), settings.confirmMoves.set),
      checkbox(t('settings.clockwise'), clockwise.get(), clockwise.set),
      notificationSettings(),
    ),
    h(
      'div.row',
      !isOutsider() && button(t('device.move'), showCode),
      h('a.button', { href: href('/signin') }, t('device.have')),
      h('a.button', { href: accountHref() }, t('device.switch')),
    ),
    !isOutsider() && h('p', h('a', { href: href('/reference') }, t('settings.reference'))),
  );
}

/** The one place where a chosen name is changed. */
function nameForm() {
  let owner = session.get();
  const input = h('input', { value: owner?.player.name, autocomplete: 'nickname', required: true });
  const saved = h('small', { role: 'status' });
  const save = async () => {
    const name = input.value.trim();
    // Saving an unchanged box must not undo a rename that was made elsewhere meanwhile.
    if (!owner) await ensureSession(name);
    else if (name !== owner.player.name && !isGivenName(name)) {
      updatePlayer(await api('PATCH', '/me', { body: { name }, token: owner.token, repeatable: true }));
    }
    owner = session.get();
    input.value = owner?.player.name ?? '';
    saved.textContent = t('settings.saved');
  };
  input.addEventListener('input', () => saved.replaceChildren());
  return form(
    save,
    h('div.row.bottom', field(t('name'), input), h('button', t('save'))),
    owner?.player.account && h('small', t('settings.name.account')),
    saved,
  );
}

async function showCode() {
  /** @type {Wire.SignInCode} */
  const { code, expires_at } = await api('POST', '/me/codes', { asPlayer: true });
  const room = openRoomId();
  openDialog(
    t('device.move'),
    h('p', t('device.how', { time: formatTime(expires_at) })),
    h('p.code', code),
    shareBox(`/signin#${new URLSearchParams(room ? { code, room } : { code })}`),
  );
}
