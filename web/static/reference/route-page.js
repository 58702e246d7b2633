import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { setTitle } from '../lib/router.js';
import { apiUrl, loadDescription, mediaTypes, needsToken, orMissing } from './description.js';
import { curlCommands } from './example.js';
import { bodyView, fieldList } from './fields.js';
import { codeBlock, markdown } from './markdown.js';
import { card, wayBack } from './parts.js';

export const strings = ['reference/strings'];
export const styles = ['reference/reference.css'];

/** @typedef {import('../lib/dom.js').Child} Child */
/** @typedef {import('./description.js').Route} Route */
/** @typedef {import('./shape.js').Schemas} Schemas */

const PLACES = ['path', 'query', 'header'];

/** @param {Route} route */
function access(route) {
  const scopes = route['x-scopes'].map((scope, at) => [at > 0 && ', ', h('code', scope)]);
  return h(
    'p.notice',
    t(needsToken(route) ? 'reference.token' : 'reference.token.optional'),
    ' ',
    scopes.length > 0 ? [t('reference.scopes'), ' ', scopes] : t('reference.scopes.none'),
  );
}

/** @type {(route: Route, place: string, schemas: Schemas) => Child} */
function parameters(route, place, schemas) {
  const here = (route.parameters ?? []).filter((parameter) => parameter.in === place);
  const fields = here.map(({ name, required, description, schema }) => ({
    name,
    required,
    schema: { ...schema, description },
  }));
  return fields.length > 0 && card(t(`reference.in.${place}`), fieldList(fields, schemas));
}

/** @type {(content: import('./description.js').Content | undefined, schemas: Schemas) => Child} */
const bodies = (content, schemas) =>
  mediaTypes(content).map(([type, { schema = {} }]) => [h('p', h('code.muted', type)), bodyView(schema, schemas)]);

/** @param {import('../lib/router.js').PageContext} context */
export async function render({ params, signal }) {
  const { routes, schemas } = await loadDescription(signal);
  const route = orMissing(routes.find(({ operationId }) => operationId === params.id));
  const title = `${route.method} ${route.path}`;
  setTitle(title);
  const answers = Object.entries(route.responses).filter(([status]) => status !== 'default');
  return h(
    'div.page.reference',
    wayBack(route.tags[0]),
    h('header.stack.tight', h('h1', h('code', title)), markdown(route.summary), markdown(route.description)),
    access(route),
    card(t('reference.example'), curlCommands(route, schemas, apiUrl()).map(codeBlock)),
    PLACES.map((place) => parameters(route, place, schemas)),
    route.requestBody && card(t('reference.body'), bodies(route.requestBody.content, schemas)),
    answers.map(([status, { description, content }]) =>
      card(t('reference.answer', { status }), markdown(description), bodies(content, schemas)),
    ),
  );
}
