// Writes types/wire.d.ts from the schemas in proto/. With --check, fails if that file is stale.
import { readFile } from 'node:fs/promises';
import { compile } from 'json-schema-to-typescript';
import { writeOrCheck } from './generated.js';

/** Fallbacks and wrappers, for clients that may meet a later server. */
const FOR_OTHER_CLIENTS = /^(Unknown|Received)[A-Z]/;

// It has the frames' schemas too.
const text = await readFile(new URL('../../proto/openapi.json', import.meta.url), 'utf8');
const { components } = JSON.parse(text, (key, value) => {
  // Without their descriptions, references to one schema compile to one type.
  if (key === 'description' && typeof value === 'string') return undefined;
  if (key === '$ref') return value.replace('#/components/schemas/', '#/definitions/');
  // This client comes from the server that it talks to, so a set has only its known members.
  return value?.anyOf?.[0] ?? value;
});
const schemas = Object.fromEntries(
  Object.entries(components.schemas).filter(([name]) => !FOR_OTHER_CLIENTS.test(name)),
);

const types = await compile({ type: 'object', definitions: schemas }, 'Schemas', {
  bannerComment: '// Generated from proto/ by `npm run wire`.\nexport as namespace Wire;',
  additionalProperties: false,
  unreachableDefinitions: true,
  ignoreMinAndMaxItems: true,
  style: { printWidth: 120, singleQuote: true },
});
await writeOrCheck('types/wire.d.ts', types.replace(/^ *\/\*\*[^]*?\*\/\n/gm, ''), 'wire');
