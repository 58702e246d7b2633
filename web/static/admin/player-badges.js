import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';

/** @param {Wire.ManagedPlayer} managed */
export const playerBadges = ({ role, banned, name_locked }) => [
  role && h('span.badge.good', t(`admin.role.${role}`)),
  banned && h('span.badge.bad', t('manage.banned')),
  name_locked && h('span.badge', t('manage.locked')),
];
