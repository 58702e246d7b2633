// The switch for notifications, and the line that says why they can't work here.
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { checkbox } from '../ui/controls.js';
import { obstacle } from './obstacle.js';
import { isOn, turnOff, turnOn } from './subscription.js';

/** What stands in the way, and what would help. */
function explanation() {
  const found = obstacle();
  return found ? `${t(`push.${found}`)} ${t(`push.${found}.help`)}` : '';
}

/** It needs push/strings. */
export function notificationSettings() {
  const line = h('small', { role: 'status' }, explanation());
  if (!isSecureContext || !('Notification' in window)) return line;
  const box = checkbox(t('push.switch'), isOn(), async (wanted, input) => {
    line.textContent = wanted ? t('push.connecting') : '';
    await (wanted ? turnOn() : turnOff());
    input.checked = isOn();
    line.textContent = explanation() || (isOn() ? t('push.on') : '');
  });
  return [box, line];
}
