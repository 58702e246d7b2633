import { request, site } from '../lib/api.js';
import { fill, h, withCode } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { href } from '../lib/paths.js';
import { button } from './controls.js';
import { toast } from './notices.js';

/**
 * The address to give to others for a path of this site.
 * @param {string} path
 */
export async function publicLink(path) {
  const { public_url } = await site();
  return public_url ? public_url + path : location.origin + href(path);
}

/** @param {string} url */
const isLoopback = (url) => /^(.*\.)?localhost$|^127\.[\d.]+$|^0\.0\.0\.0$|^\[::1?\]$/.test(new URL(url).hostname);

/**
 * A warning, if nobody else could open this address.
 * @param {string} url
 */
export const loopbackNotice = (url) => isLoopback(url) && h('p.notice', withCode(t('share.loopback')));

/**
 * A QR code. Its text goes in a request's body, since it may hold a secret.
 * @type {(text: string, label: string) => HTMLImageElement}
 */
export function qrCode(text, label) {
  const image = h('img.qr', { alt: label, width: 160, height: 160 });
  image.addEventListener('load', () => URL.revokeObjectURL(image.src));
  request('POST', '/qr', { body: { text }, repeatable: true })
    .then(async (response) => (image.src = URL.createObjectURL(await response.blob())))
    .catch(() => image.remove());
  return image;
}

/**
 * Copies what a field holds. Over plain http there is no clipboard API.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} words What the keys of its two messages begin with.
 */
export async function copy(input, words = 'share') {
  input.select();
  const copied = await (navigator.clipboard?.writeText(input.value) ?? Promise.reject()).then(
    () => true,
    () => document.execCommand('copy'),
  );
  toast(t(words + (copied ? '.copied' : '.copyYourself')));
}

/**
 * A link to a path of this site, to copy, share or scan.
 * @param {string} path
 */
export function shareBox(path) {
  const box = h('div.share');
  const show = (/** @type {string} */ url) => {
    const input = h('input', {
      readonly: true,
      value: url,
      'aria-label': t('share.link'),
      onfocus: () => input.select(),
    });
    const share = () => navigator.share({ url }).catch(() => {});
    fill(
      box,
      qrCode(url, t('share.qr')),
      h(
        'div.stack.tight',
        input,
        h(
          'div.row',
          button(t('share.copy'), () => copy(input), { kind: 'primary', icon: 'copy' }),
          'share' in navigator && button(t('share.share'), share, { icon: 'share' }),
        ),
      ),
      loopbackNotice(url),
    );
  };
  publicLink(path).then(show, () => show(location.origin + href(path)));
  return box;
}
