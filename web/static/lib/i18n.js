import { FIRST_STRINGS } from './first-load.js';
import { fileUrl } from './paths.js';
import { settings } from './storage.js';

/** Each language in its own words. */
export const LANGUAGES = { en: 'English', fil: 'Filipino', zh: '简体中文' };

/** @typedef {keyof typeof LANGUAGES} Language */
/** @typedef {string | { one?: string, other: string }} Text With `{placeholders}`, and perhaps a form for each count. */

/** The language of the page. */
export const language = /** @type {Language} */ (
  [settings.language.get(), ...navigator.languages]
    .map((tag) => tag.toLowerCase().split('-')[0].replace(/^tl$/, 'fil'))
    .find((tag) => tag in LANGUAGES) ?? 'en'
);

/** The same for `Intl`, with the reader's own region for dates. */
export const locale =
  language === 'zh'
    ? 'zh-Hans'
    : (navigator.languages.find((tag) => /^(\w+)(-[A-Z]{2})?$/.exec(tag)?.[1] === language) ?? language);

const plurals = new Intl.PluralRules(locale);

/** @type {Record<string, string | Record<string, string>>} */
const strings = {};

/** @type {(added: Record<string, Text>, prefix?: string) => void} */
export function addStrings(added, prefix = '') {
  for (const [key, text] of Object.entries(added)) strings[prefix + key] = text;
}

/**
 * Loads the reader's language from a folder that has a file for each.
 * @param {string} folder Under web/static.
 */
export async function loadStrings(folder) {
  const served = FIRST_STRINGS.includes(folder) ? 'bundle/strings' : folder;
  addStrings((await import(fileUrl(`${served}/${language}.js`))).default);
}

/** @param {string} key */
export const hasString = (key) => key in strings;

/**
 * A string with its `{placeholders}` filled in. `{ one, other }` forms are chosen by `count`.
 * @type {(key: string, values?: Record<string, string | number>) => string}
 */
export function t(key, values = {}) {
  const entry = strings[key];
  if (entry === undefined) {
    console.error(`No ${language} string for ${key}`);
    return key;
  }
  const text = typeof entry === 'string' ? entry : (entry[plurals.select(Number(values.count))] ?? entry.other);
  return text.replace(/\{(\w+)\}(\.?)/g, (_, name, stop) => {
    const value = String(values[name]);
    // The ellipsis of a shortened name ends the sentence too.
    return isolate(value) + (value.endsWith('…') ? '' : stop);
  });
}

/**
 * Keeps a right-to-left name from reordering the sentence around it.
 * @param {string} text
 */
const isolate = (text) => (/[\u0590-\u08ff\u202a-\u202e\ufb1d-\ufeff]/.test(text) ? `\u2068${text}\u2069` : text);

/** The names that the server gives out. It stores the English ones. */
const GIVEN_NAMES = [
  { en: 'Guest #', fil: 'Bisita #', zh: '访客 #' },
  { en: 'Bot #', fil: 'Bot #', zh: '电脑 #' },
  { en: 'Anonymous', fil: 'Di-kilala', zh: '匿名' },
];

/** @param {string} name */
const formsOf = (name) => GIVEN_NAMES.find((forms) => Object.values(forms).includes(name.replace(/\d+$/, '#')));

/** Whether the server gave this name, and no person chose it. @param {string} name */
export const isGivenName = (name) => Boolean(formsOf(name));

/** @param {string} name */
export const translateGivenName = (name) => formsOf(name)?.[language].replace('#', name.replace(/\D/g, '')) ?? name;

/** @param {string | number} time RFC 3339, or as by Date.now */
export const formatTime = (time) => new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });
