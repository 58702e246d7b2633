import { mediaTypes, needsToken } from './description.js';
import { shapeOf } from './shape.js';

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {string} name */
const variable = (name) => `\${${name.toUpperCase()}}`;

/**
 * A `curl` command for each of a route's examples. What the reader must supply is a variable of the shell.
 * @type {(route: import('./description.js').Route, schemas: import('./shape.js').Schemas, api: string) => string[]}
 */
export function curlCommands(route, schemas, api) {
  const path = route.path.replace(/\{(\w+)\}/g, (_, name) => variable(name));
  const wanted = (route.parameters ?? []).filter((parameter) => parameter.in === 'query' && parameter.required);
  const query = wanted.map(({ name }) => `${name}=${variable(name)}`).join('&');
  const method = route.method === 'GET' ? '' : `-X ${route.method} `;
  const lines = [`curl ${method}"${api}${path}${query && `?${query}`}"`];
  if (needsToken(route)) lines.push(`-H "Authorization: Bearer ${variable('token')}"`);
  const command = (/** @type {string[]} */ more) => [...lines, ...more].join(' \\\n  ');

  const [[type, body] = []] = mediaTypes(route.requestBody?.content);
  if (!body) return [command([])];
  const isJson = type === 'application/json';
  const examples = isJson ? (shapeOf(body.schema ?? {}, schemas).examples ?? [{}]) : [body.example];
  const text = (/** @type {unknown} */ example) => (isJson ? JSON.stringify(example) : String(example));
  return examples.map((example) => command([`-H 'Content-Type: ${type}'`, `--data-binary ${quoted(text(example))}`]));
}
