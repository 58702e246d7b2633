import { existsSync } from 'node:fs';
import { mkdir, readFile, readdir, rm, writeFile } from 'node:fs/promises';
import { sep } from 'node:path';

const isCheck = process.argv.includes('--check');

/** @param {string} path Under web/. */
const urlOf = (path) => new URL(`../${path}`, import.meta.url);

/** @type {(path: string, script: string) => void} */
function reportStale(path, script) {
  console.error(`${path} is stale: run \`npm run ${script}\` in web/`);
  process.exitCode = 1;
}

/**
 * Writes a generated file. With --check it writes nothing, and fails if the file is stale.
 * @param {string} path Under web/.
 * @param {string} text
 * @param {string} script The npm script that writes it.
 */
export async function writeOrCheck(path, text, script) {
  const target = urlOf(path);
  if (existsSync(target) && text === (await readFile(target, 'utf8'))) return;
  if (isCheck) return reportStale(path, script);
  await mkdir(new URL('.', target), { recursive: true });
  await writeFile(target, text);
}

/**
 * The same for a folder, which must hold no other files.
 * @type {(folder: string, files: Map<string, string>, script: string) => Promise<void>}
 */
export async function writeOrCheckFolder(folder, files, script) {
  for (const [name, text] of files) await writeOrCheck(`${folder}/${name}`, text, script);
  const found = (await readdir(urlOf(folder), { recursive: true })).map((name) => name.replaceAll(sep, '/'));
  for (const name of found.filter((name) => name.includes('.') && !files.has(name))) {
    if (isCheck) reportStale(`${folder}/${name}`, script);
    else await rm(urlOf(`${folder}/${name}`));
  }
}
