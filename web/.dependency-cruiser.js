// The import rules of static/. They count static imports, `import()` and the types that JSDoc imports.

/** Each folder may import only itself and those after it. Only early.js, main.js and routes.js stand above them. */
const LAYERS = [
  'worker',
  'shell',
  // The features.
  'admin',
  'about',
  'reference',
  'embed',
  'home',
  'rooms',
  'offline',
  'kgp',
  'tournaments',
  'classes',
  'lobby',
  'members',
  'players',
  'chat',
  'inbox',
  'challenges',
  'history',
  'analysis',
  'learn',
  'local',
  // What features share.
  'class-list',
  'reports',
  'embed-dialog',
  'push',
  'outbox',
  'setup',
  'table',
  'games',
  'ui',
  'lib',
];

const within = (folders) => `^static/(${folders.join('|')})/`;

export default {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-missing-modules', severity: 'error', from: {}, to: { couldNotResolve: true } },
    ...LAYERS.map((layer, at) => ({
      name: `${layer}-imports-only-lower-layers`,
      severity: 'error',
      from: { path: within([layer]) },
      to: { pathNot: within(LAYERS.slice(at)) },
    })),
    {
      name: 'every-folder-is-in-the-layers',
      severity: 'error',
      from: {},
      to: { path: '^static/[^/]+/', pathNot: within(LAYERS) },
    },
    {
      name: 'a-game-is-reached-only-through-the-list',
      severity: 'error',
      from: { pathNot: within(['games']) },
      to: { path: '^static/games/[^/]+/' },
    },
  ],
  options: { parser: 'tsc', tsPreCompilationDeps: true, detectJSDocImports: true },
};
