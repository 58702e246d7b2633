// Reads what the client's modules import and declare.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';

/** @param {string} module Under static/. */
function parse(module) {
  const text = readFileSync(new URL(`../static/${module}`, import.meta.url), 'utf8');
  return ts.createSourceFile(module, text, ts.ScriptTarget.Latest, true);
}

/** @param {ts.Node} node A string, or a name. */
function textOf(node) {
  if (ts.isStringLiteral(node) || ts.isIdentifier(node)) return node.text;
  throw new Error(`${node.getSourceFile().fileName}: expected a plain string, not ${node.getText()}`);
}

/** @param {ts.Node} specifier */
const resolve = (specifier) => posix.join(posix.dirname(specifier.getSourceFile().fileName), textOf(specifier));

/** @type {(module: string, name: string) => ts.Expression | undefined} */
const constant = (module, name) =>
  parse(module)
    .statements.filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => [...declarationList.declarations])
    .find((declaration) => declaration.name.getText() === name)?.initializer;

/** @type {(node: ts.Node) => string | undefined} */
const dynamicImport = (node) =>
  ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword
    ? resolve(node.arguments[0])
    : ts.forEachChild(node, dynamicImport);

/**
 * By key, the module that each property of a constant object loads with `import()`.
 * @type {(module: string, name: string) => Map<string, string>}
 */
export function lazyModules(module, name) {
  const object = constant(module, name);
  if (!object || !ts.isObjectLiteralExpression(object)) throw new Error(`${module} has no object called ${name}`);
  const found = new Map();
  for (const property of object.properties) {
    const target = dynamicImport(property);
    if (property.name && target) found.set(textOf(property.name), target);
  }
  return found;
}

/**
 * These modules and all that they import, leaving out what they load later with `import()`.
 * @param {string[]} roots
 */
export function withImports(roots) {
  const modules = new Set(roots);
  for (const module of modules) {
    for (const statement of parse(module).statements) {
      const isLink = ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement);
      if (isLink && statement.moduleSpecifier) modules.add(resolve(statement.moduleSpecifier));
    }
  }
  return [...modules];
}

/** @param {string} module */
export function stylesOf(module) {
  const list = constant(module, 'styles');
  return list && ts.isArrayLiteralExpression(list) ? list.elements.map(textOf) : [];
}
