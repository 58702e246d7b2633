import js from '@eslint/js';
import globals from 'globals';

const HTML_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  { ignores: ['test-results'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'prefer-const': 'error',
      'no-var': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]',
          message: 'Give each value a statement of its own.',
        },
      ],
    },
  },
  {
    files: ['static/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...HTML_SINKS.map((property) => ({ property, message: 'Build elements with h(), so that text stays text.' })),
        { object: 'crypto', property: 'randomUUID', message: 'It is missing over plain http.' },
      ],
    },
  },
  {
    files: ['static/worker.js', 'static/worker/**'],
    languageOptions: { sourceType: 'script', globals: globals.serviceworker },
  },
  { ignores: ['static/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
