import { ApiError } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { field, form } from '../ui/controls.js';
import { signInByCode } from './sign-in.js';

/**
 * @typedef {object} CodeForm
 * @property {string | null} code What the link brought, if anything.
 * @property {boolean} reusable A card's code works again, and a one-time code doesn't.
 * @property {{ label: string, hint?: string, warning?: string, go: string, wrong: string }} words
 * @property {import('../lib/dom.js').Child} [extra] A further field.
 * @property {() => Promise<void>} signedIn
 */

/**
 * Signs this browser in by a code.
 * @param {CodeForm} options
 */
export function codeForm({ code, reusable, words, extra, signedIn }) {
  const input = h('input.code', {
    value: code,
    required: true,
    autocomplete: reusable ? 'off' : 'one-time-code',
    autocapitalize: 'characters',
    spellcheck: 'false',
  });
  const refusal = h('p.error', { role: 'alert' });
  const submit = async () => {
    refusal.replaceChildren();
    try {
      await signInByCode(input.value, reusable);
    } catch (error) {
      if (error instanceof ApiError && ['unauthorized', 'bad_request'].includes(error.code))
        return refusal.append(words.wrong);
      throw error;
    }
    await signedIn();
  };
  return form(
    submit,
    field(words.label, input, words.hint),
    words.warning && h('p.notice', words.warning),
    extra,
    h('button.primary', words.go),
    refusal,
  );
}
