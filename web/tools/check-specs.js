// Validates the two descriptions in proto/ against their standards.
import { readFile } from 'node:fs/promises';
import { Parser } from '@asyncapi/parser';
import { Validator } from '@seriousme/openapi-schema-validator';

const SEVERITY_ERROR = 0;

/** @param {string} name */
const read = (name) => readFile(new URL(`../../proto/${name}`, import.meta.url), 'utf8');

const diagnostics = await new Parser().validate(await read('asyncapi.json'));
const faults = diagnostics
  .filter(({ severity }) => severity === SEVERITY_ERROR)
  .map(({ path, message }) => `asyncapi.json: ${path.join('/')}: ${message}`);

const openapi = new Validator();
const { valid, errors } = await openapi.validate(JSON.parse(await read('openapi.json')));
if (valid) openapi.resolveRefs();
else faults.push(`openapi.json: ${JSON.stringify(errors, null, 2)}`);

console.log(faults.join('\n') || 'asyncapi.json and openapi.json are valid');
process.exitCode = faults.length ? 1 : 0;
