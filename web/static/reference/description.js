import { ApiError, request } from '../lib/api.js';
import { href } from '../lib/paths.js';

/**
 * The part of JSON Schema that the server's descriptions use.
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {string} [format]
 * @property {string} [description]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema | boolean} [additionalProperties]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [allOf]
 * @property {Schema[]} [anyOf] A set that may grow: what is known, and then a fallback.
 * @property {unknown[]} [enum]
 * @property {unknown} [const]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {unknown[]} [examples]
 */
/** @typedef {Record<string, { schema?: Schema, example?: unknown }>} Content By media type. */
/** @typedef {{ name: string, in: string, required?: boolean, description?: string, schema: Schema }} Parameter */
/**
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string} summary
 * @property {string} [description]
 * @property {string[]} tags
 * @property {Parameter[]} [parameters]
 * @property {{ content: Content }} [requestBody]
 * @property {Record<string, { description?: string, content?: Content }>} responses
 * @property {object[]} [security] An empty entry stands for no token.
 */
/** @typedef {Operation & { method: string, path: string, 'x-scopes': string[] }} Route */
/** @typedef {{ name: string, address: string, description: string, fromClient: Schema, fromServer: Schema }} Channel */
/**
 * @typedef {object} Description
 * @property {string} guide In Markdown.
 * @property {string} socketGuide
 * @property {{ name: string, description: string }[]} topics
 * @property {Route[]} routes
 * @property {Channel[]} channels
 * @property {Record<string, Schema>} schemas
 */

export const apiUrl = () => location.origin + href('/api/v1');

/** @type {Description | undefined} */
let loaded;

/**
 * The server's OpenAPI and AsyncAPI files, as one.
 * @param {AbortSignal} signal
 */
export async function loadDescription(signal) {
  if (loaded) return loaded;
  const read = async (/** @type {string} */ path) => (await request('GET', path, { signal })).json();
  const [rest, sockets] = await Promise.all([read('/openapi.json'), read('/asyncapi.json')]);
  /** @type {(operation: string) => Schema} */
  const payload = (operation) => {
    const [, , channel, , message] = sockets.operations[operation].messages[0].$ref.split('/');
    return sockets.channels[channel].messages[message].payload;
  };
  loaded = {
    guide: rest.info.description.replace(/^API=.*/m, `API=${apiUrl()}`),
    socketGuide: sockets.info.description,
    topics: rest.tags,
    routes: Object.entries(rest.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method: method.toUpperCase(), path })),
    ),
    channels: Object.entries(sockets.channels).map(([name, { address, description }]) => ({
      name,
      address,
      description,
      fromClient: payload(`receive_${name}`),
      fromServer: payload(`send_${name}`),
    })),
    schemas: { ...rest.components.schemas, ...sockets.components.schemas },
  };
  return loaded;
}

/**
 * The route that a description calls by such words as `GET /players?name=`.
 * @param {string} words
 */
export const routeNamed = (words) =>
  loaded?.routes.find(({ method, path }) => `${method} ${path}` === words.split('?')[0]);

/**
 * What an address named, or the page for an address that names nothing.
 * @type {<Found>(found: Found | undefined) => Found}
 */
export function orMissing(found) {
  if (found === undefined) throw new ApiError({ code: 'not_found' });
  return found;
}

/** @param {Route} route */
export const needsToken = (route) => route.security?.every((way) => Object.keys(way).length > 0) ?? false;

/**
 * The media types of a body. A download is also described as bytes, for generated clients alone.
 * @param {Content} [content]
 */
export function mediaTypes(content = {}) {
  const all = Object.entries(content);
  return all.length > 1 ? all.filter(([type]) => type !== 'application/octet-stream') : all;
}
