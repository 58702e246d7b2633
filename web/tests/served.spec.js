import { readFileSync, readdirSync } from 'node:fs';
import ts from 'typescript';
import { expect, test } from './support.js';

const root = new URL('../static/', import.meta.url);
const printer = ts.createPrinter({ removeComments: true });
const meaningOf = (script) => printer.printFile(ts.createSourceFile('script.js', script, ts.ScriptTarget.Latest));
const rulesOf = (styles) =>
  styles
    .replace(/\/\*[^]*?\*\//g, '')
    .replace(/\s+/g, ' ')
    .trim();

test('scripts and styles are served without comments, and mean what their sources do', async ({ server }) => {
  const { version } = await (await fetch(`${server.url}/offline.json`)).json();
  for (const name of readdirSync(root, { recursive: true }).filter((name) => /\.(js|css)$/.test(name))) {
    const source = readFileSync(new URL(name, root), 'utf8');
    const served = await (await fetch(`${server.url}/static/${version}/${name}`)).text();
    const read = name.endsWith('.js') ? meaningOf : rulesOf;
    expect(read(served), name).toBe(read(source));
    expect(served.split('\n').length, name).toBe(source.split('\n').length);
    expect(served, name).not.toMatch(/^(\/\/| )/m);
  }
});
