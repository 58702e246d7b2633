import { readFileSync, readdirSync } from 'node:fs';
import { GAMES, expect, test } from './support.js';

const root = new URL('../static/', import.meta.url);
const features = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith('/en.js'))
  .map((name) => name.replace('/en.js', ''));
const load = async (feature, language) => (await import(new URL(`${feature}/${language}.js`, root))).default;
const forms = (entry) => (typeof entry === 'string' ? [entry] : Object.values(entry));
const placeholders = (entry) => [...new Set(forms(entry).flatMap((text) => text.match(/\{\w+\}/g) ?? []))].sort();
const shape = (strings) =>
  Object.fromEntries(Object.entries(strings).map(([key, entry]) => [key, placeholders(entry)]));

const LANGUAGES = ['en', 'fil', 'zh'];
const loadGame = async (kind) => (await import(new URL(`games/${kind}/game.js`, root))).game;

function expectTranslated(name, strings) {
  for (const language of LANGUAGES) {
    expect(shape(strings[language]), `${name}/${language}`).toEqual(shape(strings.en));
    expect(Object.values(strings[language]).flatMap(forms), `${name}/${language}`).not.toContain('');
  }
}

test('every language has every string, with the same placeholders', async () => {
  for (const feature of features) {
    const loaded = LANGUAGES.map(async (language) => [language, await load(feature, language)]);
    expectTranslated(feature, Object.fromEntries(await Promise.all(loaded)));
  }
  for (const kind of GAMES) expectTranslated(kind, (await loadGame(kind)).strings);
});

test('every rule that the server offers has its words', async ({ server }) => {
  const { games } = await server.api('GET', '/games');
  expect(games.map(({ game }) => game).sort()).toEqual([...GAMES].sort());
  for (const { game, options, opt_in_options: optIn } of games) {
    const needed = [...options, ...optIn].flatMap(({ name, choices = ['n'] }) => [
      `rule.${name}`,
      ...choices.map((choice) => `rule.${name}.${choice}`),
    ]);
    const { en } = (await loadGame(game)).strings;
    expect(
      needed.filter((key) => !(key in en)),
      game,
    ).toEqual([]);
  }
});

test('every cause of a refusal that the server names has its words, and no others do', async () => {
  const src = new URL('../../src/', import.meta.url);
  const named = readdirSync(src, { recursive: true })
    .filter((name) => name.endsWith('.rs'))
    .flatMap((name) => [...readFileSync(new URL(name, src), 'utf8').matchAll(/with_cause\(\s*"(\w+)"/g)])
    .map((found) => `cause.${found[1]}`);
  expect([...new Set(named)].sort()).toEqual(Object.keys(await load('lib/strings/causes', 'en')).sort());
});

test('every string that the code names exists, in one feature only', async () => {
  const keys = (await Promise.all(features.map((feature) => load(feature, 'en')))).flatMap(Object.keys);
  expect(keys.filter((key, at) => keys.indexOf(key) !== at)).toEqual([]);
  for (const kind of GAMES) keys.push(...Object.keys((await loadGame(kind)).strings.en).map((key) => `${kind}.${key}`));
  const sources = readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.js'));
  const named = sources.flatMap((name) =>
    [...readFileSync(new URL(name, root), 'utf8').matchAll(/\bt\(\s*'([^']+)'/g)].map((found) => found[1]),
  );
  expect(named.length).toBeGreaterThan(100);
  expect(named.filter((key) => !keys.includes(key))).toEqual([]);
});
