import js from '@eslint/js';
import globals from 'globals';

const HTML_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

const ONE_VALUE_EACH = {
  selector: 'VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]',
  message: 'Give each value a statement of its own.',
};

/** What ES2022 has and the oldest supported browsers don't. tools/check-browsers.js checks the functions. */
const TOO_NEW = [
  { selector: 'StaticBlock', message: 'Static blocks need Chrome 94 and iOS 16.4.' },
  { selector: 'Literal[regex.pattern=/\\(\\?<[=!]/]', message: 'Lookbehind needs iOS 16.4.' },
];

export default [
  { ignores: ['test-results'] },
  { ...js.configs.recommended, ignores: ['bundle/**'] },
  {
    ignores: ['bundle/**'],
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'prefer-const': 'error',
      'no-var': 'error',
      'no-restricted-syntax': ['error', ONE_VALUE_EACH],
    },
  },
  {
    files: ['static/**'],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    rules: {
      'no-restricted-syntax': ['error', ONE_VALUE_EACH, ...TOO_NEW],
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
  {
    files: ['static/old-browser.js'],
    languageOptions: { ecmaVersion: 5, sourceType: 'script' },
    rules: { 'no-var': 'off' },
  },
  {
    files: ['bundle/**'],
    languageOptions: { ecmaVersion: 2022 },
    rules: { 'no-restricted-syntax': ['error', ...TOO_NEW] },
  },
  { ignores: ['static/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
