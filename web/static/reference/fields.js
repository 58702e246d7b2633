import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { codeBlock, markdown } from './markdown.js';
import { fieldsOf, innermost, shapeOf, tagOf, typeName } from './shape.js';

/** @typedef {import('../lib/dom.js').Child} Child */
/** @typedef {import('./shape.js').Schema} Schema */
/** @typedef {import('./shape.js').Schemas} Schemas */
/** @typedef {import('./shape.js').Shape} Shape */

/**
 * It is filled when first opened, since types may hold themselves.
 * @type {(summary: Child, render: () => Child) => HTMLElement}
 */
function disclosure(summary, render) {
  const element = h('details', h('summary', summary));
  element.addEventListener('toggle', () => element.append(h('div.stack.tight', render())), { once: true });
  return element;
}

/** @param {Shape} shape */
function values({ enum: known, mayGrow }) {
  const listed = known?.map((value, at) => [at > 0 && ', ', h('code', JSON.stringify(value))]);
  return [listed && h('p', listed), mayGrow && h('small', t('reference.mayGrow'))];
}

/** @type {(field: { name: string, schema: Schema, required?: boolean }, schemas: Schemas) => HTMLElement} */
function fieldItem({ name, schema, required }, schemas) {
  const shape = shapeOf(schema, schemas);
  const inner = innermost(shape, schemas);
  const parts = inner.oneOf ? 'reference.forms' : inner.properties && 'reference.fields';
  return h(
    'li.stack.tight',
    h(
      'div.row',
      h('code.name', name),
      h('code.muted', typeName(shape, schemas)),
      !required && h('span.badge', t('reference.optional')),
    ),
    markdown(shape.description),
    parts ? disclosure(t(parts, { name }), () => shapeView(inner, schemas)) : values(inner),
  );
}

/** @type {(fields: { name: string, schema: Schema, required?: boolean }[], schemas: Schemas) => Child} */
export const fieldList = (fields, schemas) =>
  fields.length > 0 &&
  h(
    'ul.list.fields',
    fields.map((field) => fieldItem(field, schemas)),
  );

/** @type {(schema: Schema, schemas: Schemas) => HTMLElement} */
function member(schema, schemas) {
  const shape = shapeOf(schema, schemas);
  return disclosure(h('code', tagOf(shape) ?? typeName(shape, schemas)), () => [
    markdown(shape.description),
    shape.examples?.map((example) => codeBlock(JSON.stringify(example))),
    shapeView(shape, schemas),
  ]);
}

/**
 * An object's fields, a union's members, or a set's values.
 * @type {(shape: Shape, schemas: Schemas) => Child}
 */
function shapeView(shape, schemas) {
  const members = shape.oneOf?.map((schema) => member(schema, schemas));
  return [fieldList(fieldsOf(shape), schemas), members && h('div', members), values(shape)];
}

/** @type {(schema: Schema, schemas: Schemas) => Child} */
export function bodyView(schema, schemas) {
  const shape = shapeOf(schema, schemas);
  const inner = innermost(shape, schemas);
  const type = inner !== shape && h('p', h('code', typeName(shape, schemas)));
  return [type, markdown(shape.description), shapeView(inner, schemas)];
}
