// Writes types/wire.d.ts from the schemas in proto/. With --check, fails if that file is stale.
import { readFile } from 'node:fs/promises';
import { compile } from 'json-schema-to-typescript';
import { writeOrCheck } from './generated.js';

/** @type {Record<string, object>} */
const schemas = {};
for (const name of ['asyncapi', 'openapi']) {
  const text = await readFile(new URL(`../../proto/${name}.json`, import.meta.url), 'utf8');
  // Without their descriptions, references to one schema compile to one type.
  const bare = JSON.parse(text, (key, value) => {
    if (key === 'description' && typeof value === 'string') return undefined;
    return key === '$ref' ? value.replace('#/components/schemas/', '#/definitions/') : value;
  });
  Object.assign(schemas, bare.components.schemas);
}

const types = await compile({ type: 'object', definitions: schemas }, 'Schemas', {
  bannerComment: '// Generated from proto/ by `npm run wire`.\nexport as namespace Wire;',
  additionalProperties: false,
  unreachableDefinitions: true,
  ignoreMinAndMaxItems: true,
  style: { printWidth: 120, singleQuote: true },
});
await writeOrCheck('types/wire.d.ts', types.replace(/^ *\/\*\*[^]*?\*\/\n/gm, ''), 'wire');
