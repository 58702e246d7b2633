// Writes web/bundle, and static/manifest.json, from which the server knows the client's pages and what each should preload.
// With --check, fails if either is stale. With --source-maps, the scripts name their sources, and are not for committing.
import { FIRST_STYLES } from '../static/lib/first-load.js';
import { firstLoad, scripts } from './bundle.js';
import { writeOrCheck, writeOrCheckFolder } from './generated.js';
import { lazyModules, stylesOf } from './modules.js';

/** @param {string} record A game's game.js. */
function withBoard(record) {
  const board = lazyModules(record, 'game').get('board');
  if (!board) throw new Error(`${record}: its game needs a line such as \`board: () => import('./board.js')\``);
  return [record, board];
}

const games = [...lazyModules('games/index.js', 'ENTRIES')].map(([name, record]) => ({
  name,
  modules: withBoard(record),
}));
const chunks = await scripts(
  games.map(({ modules }) => modules),
  process.argv.includes('--source-maps') && 'inline',
);

/** The files that these modules are in, and all that those import. @param {string[]} modules */
function filesOf(modules) {
  const holders = chunks.filter(
    (chunk) => chunk.name !== 'embed.js' && modules.some((each) => chunk.modules.includes(each)),
  );
  const names = new Set(holders.map(({ name }) => name));
  for (const name of names) chunks.find((chunk) => chunk.name === name)?.imports.forEach((each) => names.add(each));
  return [...names];
}

const ENTRIES = ['early.js', 'main.js'];
const onEveryPage = filesOf(ENTRIES);
const servedAs = (/** @type {string} */ name) => `bundle/${name}`;

/** @param {string[]} modules */
const assets = (modules) => ({
  modules: filesOf(modules)
    .filter((name) => !onEveryPage.includes(name))
    .map(servedAs),
  styles: modules.flatMap(stylesOf).filter((name) => !FIRST_STYLES.includes(name)),
});

const pages = [...lazyModules('routes.js', 'routes')].map(([path, page]) => [
  path.replace(/:(\w+)/g, '{$1}'),
  assets([page]),
]);
const manifest = {
  // The page's script tags already name the two entries.
  shell: { modules: onEveryPage.filter((name) => !ENTRIES.includes(name)).map(servedAs), styles: [] },
  pages: Object.fromEntries(pages),
  games: Object.fromEntries(games.map(({ name, modules }) => [name, assets(modules)])),
};
const files = await firstLoad();
for (const { name, code } of chunks) files.set(name, code);
await writeOrCheckFolder('bundle', files, 'bundle');
await writeOrCheck('static/manifest.json', `${JSON.stringify(manifest, null, 2)}\n`, 'bundle');
