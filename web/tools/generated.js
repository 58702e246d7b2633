import { readFile, writeFile } from 'node:fs/promises';

/**
 * Writes a generated file. With --check it writes nothing, and fails if the file is stale.
 * @param {string} path Under web/.
 * @param {string} text
 * @param {string} script The npm script that writes it.
 */
export async function writeOrCheck(path, text, script) {
  const target = new URL(`../${path}`, import.meta.url);
  if (!process.argv.includes('--check')) {
    await writeFile(target, text);
  } else if (text !== (await readFile(target, 'utf8'))) {
    console.error(`${path} is stale: run \`npm run ${script}\` in web/`);
    process.exitCode = 1;
  }
}
