import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from '@playwright/test';

const root = new URL('../static/', import.meta.url);
const features = readdirSync(root, { recursive: true })
  .filter((name) => name.endsWith('/en.js'))
  .map((name) => name.replace('/en.js', ''));
const load = async (feature, language) => (await import(new URL(`${feature}/${language}.js`, root))).default;
const forms = (entry) => (typeof entry === 'string' ? [entry] : Object.values(entry));
const placeholders = (entry) => [...new Set(forms(entry).flatMap((text) => text.match(/\{\w+\}/g) ?? []))].sort();
const shape = (strings) =>
  Object.fromEntries(Object.entries(strings).map(([key, entry]) => [key, placeholders(entry)]));

test('every language has every string, with the same placeholders', async () => {
  for (const feature of features) {
    const english = shape(await load(feature, 'en'));
    for (const language of ['fil', 'zh']) {
      const strings = await load(feature, language);
      expect(shape(strings), `${feature}/${language}`).toEqual(english);
      expect(Object.values(strings).flatMap(forms), `${feature}/${language}`).not.toContain('');
    }
  }
});

test('every string that the code names exists, in one feature only', async () => {
  const keys = (await Promise.all(features.map((feature) => load(feature, 'en')))).flatMap(Object.keys);
  expect(keys.filter((key, at) => keys.indexOf(key) !== at)).toEqual([]);
  const sources = readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.js'));
  const named = sources.flatMap((name) =>
    [...readFileSync(new URL(name, root), 'utf8').matchAll(/\bt\(\s*'([^']+)'/g)].map((found) => found[1]),
  );
  expect(named.length).toBeGreaterThan(100);
  expect(named.filter((key) => !keys.includes(key))).toEqual([]);
});
