// Fails if the client uses a built-in that a browser of package.json lacks, by MDN's compatibility data. ESLint's
// plugins see only globals; it takes the types to know that `signal.throwIfAborted` is AbortSignal's.
import { createRequire } from 'node:module';
import { relative } from 'node:path';
import browserslist from 'browserslist';
import ts from 'typescript';

/** @type {import('@mdn/browser-compat-data').CompatData} */
const { api, javascript } = createRequire(import.meta.url)('@mdn/browser-compat-data');
const all = { ...api, ...javascript.builtins, ...javascript.builtins.Intl };

/** MDN's names for browserslist's. Chrome stands for Android's WebView too. */
const BROWSERS = /** @type {Record<string, import('@mdn/browser-compat-data').BrowserName[]>} */ ({
  chrome: ['chrome_android', 'webview_android'],
  ios_saf: ['safari_ios'],
  firefox: ['firefox'],
});

/** The client looks for each of these before it uses it. A name alone stands for all of its members. */
const OPTIONAL = [
  'Document.fullscreenEnabled',
  'Element.requestFullscreen',
  'Navigator.setAppBadge',
  'Navigator.share',
  'Navigator.wakeLock',
  'Notification',
  'NotificationEvent',
  'PushEvent',
  'PushManager',
  'PushMessageData',
  'PushSubscription',
  'PushSubscriptionOptions',
  'ServiceWorkerRegistration.getNotifications',
  'ServiceWorkerRegistration.pushManager',
  'ServiceWorkerRegistration.showNotification',
  'WakeLock',
  'WakeLockSentinel',
];

/** @type {(feature: import('@mdn/browser-compat-data').Identifier) => string[]} */
const browsersWithout = (feature) =>
  browserslist().flatMap((target) => {
    const [name, version] = target.split(' ');
    /** @param {import('@mdn/browser-compat-data').SimpleSupportStatement | undefined} support */
    const has = (support) =>
      support &&
      !(support.flags || support.prefix || support.alternative_name) &&
      parseFloat(String(support.version_added).replace('≤', '')) <= Number(version);
    const lacking = BROWSERS[name].filter((browser) => ![feature.__compat?.support[browser]].flat().some(has));
    return lacking.map((browser) => `${browser} ${version}`);
  });

/**
 * MDN's entry for what a name refers to, if that is a built-in.
 * @type {(node: ts.Identifier, program: ts.Program) => [string, import('@mdn/browser-compat-data').Identifier] | undefined}
 */
function featureOf(node, program) {
  const checker = program.getTypeChecker();
  const declaration = checker.getSymbolAtLocation(node)?.declarations?.[0];
  if (!declaration || !program.isSourceFileDefaultLibrary(declaration.getSourceFile())) return;
  const { parent } = node;
  const isMember = ts.isPropertyAccessExpression(parent) && parent.name === node;
  const ownerType = isMember ? checker.getNonNullableType(checker.getTypeAtLocation(parent.expression)) : undefined;
  // MDN lists a mixin's members under each interface that has them, and static ones under the constructor's name.
  const owners = [
    ts.isInterfaceDeclaration(declaration.parent) && declaration.parent.name.text.replace(/Constructor$/, ''),
    ownerType?.getSymbol()?.name,
    isMember && parent.expression.getText(),
    ownerType?.getProperty('tagName') && ['HTMLElement', 'Element'],
    !isMember && 'Window',
  ];
  if (!isMember && all[node.text]) return [node.text, all[node.text]];
  for (const owner of owners.flat()) {
    const found = owner && (all[owner]?.[node.text] ?? all[owner]?.[`${node.text}_static`]);
    if (found) return [`${owner}.${node.text}`, found];
  }
}

/** @param {string} config */
function faultsIn(config) {
  const { fileNames, options } = ts.parseJsonConfigFileContent(
    ts.readConfigFile(config, ts.sys.readFile).config,
    ts.sys,
    process.cwd(),
  );
  const program = ts.createProgram(fileNames, options);
  /** @type {string[]} */
  const faults = [];
  /** @param {ts.Node} node */
  function visit(node) {
    const [name, feature] = (ts.isIdentifier(node) && featureOf(node, program)) || [];
    const isNeeded = name && !OPTIONAL.includes(name) && !OPTIONAL.includes(name.split('.')[0]);
    const lacking = feature && isNeeded ? browsersWithout(feature) : [];
    if (lacking.length) {
      const file = node.getSourceFile();
      const { line } = file.getLineAndCharacterOfPosition(node.getStart());
      faults.push(`${relative('.', file.fileName)}:${line + 1}: ${name} is missing in ${lacking.join(', ')}`);
    }
    ts.forEachChild(node, visit);
  }
  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile) visit(file);
  return faults;
}

for (const fault of ['tsconfig.json', 'tsconfig.worker.json'].flatMap(faultsIn)) {
  console.error(fault);
  process.exitCode = 1;
}
