// Joins the client's modules into the few files of web/bundle, which are what a browser loads.
import { readFileSync, readdirSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { FIRST_STRINGS, FIRST_STYLES } from '../static/lib/first-load.js';
import { withImports } from './modules.js';

const STATIC = fileURLToPath(new URL('../static/', import.meta.url));
/** What a room fetches as soon as it shows. */
const ROOM_PARTS = [
  'inbox/button.js',
  'inbox/room-cues.js',
  'offline/service.js',
  'rooms/players-panel.js',
  'rooms/watching.js',
];

/**
 * @typedef {object} Chunk
 * @property {string} name Its file in web/bundle.
 * @property {string} code
 * @property {string[]} modules The sources that it holds or stands for, under web/static.
 * @property {string[]} imports The chunks that it can't run without.
 */

/** @param {string} id A module's whole path. */
const sourceOf = (id) => relative(STATIC, id).replaceAll(sep, '/');

/**
 * The modules that go together, by the name of their file. A module is in the first group that has it. Rolldown splits
 * the rest by which pages need them. All of a group's modules run as soon as one of them is imported.
 * @param {string[][]} games Each game's record and board.
 */
function groups(games) {
  const inGames = withImports(games.flat());
  const folderOf = (/** @type {string} */ module) => /^games\/(\w+)\//.exec(module)?.[1];
  const gameFolders = new Set(inGames.flatMap((module) => folderOf(module) ?? []));
  /** @type {Record<string, string[]>} */
  const members = {
    early: withImports(['early.js']),
    main: [...withImports(['main.js', 'rooms/page.js']), ...inGames.filter((module) => !folderOf(module))],
    'room-parts': withImports(ROOM_PARTS),
  };
  for (const folder of gameFolders) members[folder] = inGames.filter((module) => folderOf(module) === folder);
  return Object.entries(members).map(([name, modules]) => ({
    name,
    test: (/** @type {string} */ id) => modules.includes(sourceOf(id)),
  }));
}

/** @type {(input: Record<string, string>, options: import('rolldown').OutputOptions) => Promise<Chunk[]>} */
async function chunksOf(input, options) {
  const { output } = await build({
    input,
    cwd: STATIC,
    write: false,
    tsconfig: false,
    // ESLint refuses the parts of it that the oldest browsers lack.
    transform: { target: 'es2022' },
    preserveEntrySignatures: false,
    checks: { ineffectiveDynamicImport: false },
    output: {
      minify: true,
      // Short names would change with each edit, and every file with them.
      minifyInternalExports: false,
      chunkFileNames: ({ name, facadeModuleId, moduleIds }) => fileName(name, facadeModuleId ?? moduleIds.at(-1)),
      ...options,
    },
  });
  return output
    .filter((file) => file.type === 'chunk')
    .map(({ fileName, code, facadeModuleId, moduleIds, imports }) => ({
      name: fileName,
      code,
      modules: [facadeModuleId ?? [], moduleIds].flat().map(sourceOf),
      imports,
    }));
}

/** Rolldown names a chunk after a module, but without the folder. @type {(name: string, id?: string) => string} */
function fileName(name, id = '') {
  const source = sourceOf(id);
  return source.endsWith(`/${name}.js`) ? source.replaceAll('/', '-') : `${name}.js`;
}

/**
 * The app's scripts, and the one script of the page that other sites frame.
 * @type {(games: string[][], sourcemap: 'inline' | false) => Promise<Chunk[]>}
 */
export async function scripts(games, sourcemap) {
  const codeSplitting = { groups: groups(games), includeDependenciesRecursively: false };
  return [
    ...(await chunksOf({ early: './early.js', main: './main.js' }, { codeSplitting, sourcemap })),
    ...(await chunksOf({ embed: './embed/main.js' }, { codeSplitting: false, sourcemap })),
  ];
}

/** By their names in web/bundle: the files that lib/first-load.js asks for. */
export async function firstLoad() {
  const files = new Map([['styles.css', FIRST_STYLES.map((name) => readFileSync(STATIC + name, 'utf8')).join('')]]);
  for (const file of readdirSync(STATIC + FIRST_STRINGS[0]).filter((name) => name.endsWith('.js'))) {
    const parts = await Promise.all(FIRST_STRINGS.map((folder) => import(`../static/${folder}/${file}`)));
    const strings = Object.assign({}, ...parts.map((part) => part.default));
    files.set(`strings/${file}`, `export default ${JSON.stringify(strings)};\n`);
  }
  return files;
}
