/** @typedef {import('./description.js').Schema} Schema */
/** @typedef {Record<string, Schema>} Schemas */
/** @typedef {Schema & { name?: string, nullable?: boolean, mayGrow?: boolean }} Shape */

/**
 * A schema with its references followed, its parts merged, and null and unknown values taken out as marks.
 * @type {(schema: Schema, schemas: Schemas) => Shape}
 */
export function shapeOf(schema, schemas) {
  /** @type {(inner: Schema, marks: Shape) => Shape} */
  const unwrap = (inner, marks) => {
    const shape = shapeOf(inner, schemas);
    const { description = shape.description, examples = shape.examples } = schema;
    return { ...shape, ...marks, description, examples };
  };
  if (schema.$ref) {
    const name = schema.$ref.slice(schema.$ref.lastIndexOf('/') + 1);
    return unwrap(schemas[name], { name });
  }
  if (schema.anyOf) return unwrap(schema.anyOf[0], { mayGrow: true });
  if (schema.oneOf?.some(({ type }) => type === 'null')) {
    const others = schema.oneOf.filter(({ type }) => type !== 'null');
    return unwrap(others.length === 1 ? others[0] : { oneOf: others }, { nullable: true });
  }
  if (schema.allOf) {
    const parts = schema.allOf.map((part) => shapeOf(part, schemas));
    return unwrap(parts.reduce(merge), {});
  }
  if (!Array.isArray(schema.type)) return schema;
  const types = schema.type.filter((type) => type !== 'null');
  return { ...schema, type: types.join(' | '), nullable: types.length < schema.type.length };
}

/** @type {(first: Shape, second: Shape) => Shape} */
const merge = (first, second) => ({
  type: 'object',
  description: first.description ?? second.description,
  properties: { ...first.properties, ...second.properties },
  required: [...(first.required ?? []), ...(second.required ?? [])],
  oneOf: first.oneOf ?? second.oneOf,
});

/**
 * What a list or a map holds, or else the shape itself.
 * @type {(shape: Shape, schemas: Schemas) => Shape}
 */
export function innermost(shape, schemas) {
  const inner = shape.items ?? mapValues(shape);
  return inner ? innermost(shapeOf(inner, schemas), schemas) : shape;
}

/** @param {Shape} shape */
const mapValues = ({ properties, additionalProperties }) =>
  !properties && typeof additionalProperties === 'object' ? additionalProperties : undefined;

/**
 * The type in TypeScript's notation, which most programmers can read.
 * @type {(shape: Shape, schemas: Schemas) => string}
 */
export function typeName(shape, schemas) {
  if (shape.nullable) return `${typeName({ ...shape, nullable: false }, schemas)} | null`;
  if (shape.const !== undefined) return JSON.stringify(shape.const);
  if (shape.items) {
    const item = typeName(shapeOf(shape.items, schemas), schemas);
    return item.includes(' ') ? `(${item})[]` : `${item}[]`;
  }
  const values = mapValues(shape);
  if (values) return `{ [name]: ${typeName(shapeOf(values, schemas), schemas)} }`;
  if (shape.properties || shape.oneOf) return shape.name ?? 'object';
  if (shape.type === 'string') return shape.format ?? 'string';
  const range = shape.maximum === undefined ? '' : ` ${shape.minimum ?? ''}…${shape.maximum}`;
  return `${shape.type ?? 'any'}${range}`;
}

/**
 * The field and value that tell a union's member from the others, as JSON.
 * @param {Shape} shape
 */
export function tagOf({ properties = {} }) {
  const [name, field] = Object.entries(properties).find(([, field]) => field.const !== undefined) ?? [];
  return field && `"${name}": ${JSON.stringify(field.const)}`;
}

/**
 * The tag comes first, and then the fields that are always there.
 * @param {Shape} shape
 */
export function fieldsOf({ properties = {}, required = [] }) {
  const fields = Object.entries(properties).map(([name, schema]) => ({
    name,
    schema,
    required: required.includes(name),
  }));
  const rank = (/** @type {typeof fields[0]} */ field) => (field.schema.const ? 0 : field.required ? 1 : 2);
  return fields.sort((first, second) => rank(first) - rank(second));
}
