import { locale } from '../lib/i18n.js';

const UNITS = ['kilobyte', 'megabyte', 'gigabyte', 'terabyte'];

/** @param {number} bytes */
export function bytesText(bytes) {
  const at = Math.max(0, Math.min(UNITS.length, Math.floor(Math.log10(bytes) / 3)) - 1);
  const size = bytes / 1000 ** (at + 1);
  return size.toLocaleString(locale, { style: 'unit', unit: UNITS[at], maximumFractionDigits: size < 10 ? 1 : 0 });
}
