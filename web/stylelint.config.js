// Holds the styles to the browsers of package.json. What is inside an `@supports` that tests for it passes.

/** A browser without one of these loses only polish. */
const OPTIONAL = [
  'at-rules.media.forced-colors',
  'properties.-webkit-tap-highlight-color',
  'properties.accent-color',
  'properties.overflow-anchor',
  'properties.text-size-adjust',
  'properties.text-wrap',
  'selectors.fullscreen',
];

export default {
  plugins: ['stylelint-browser-compat'],
  rules: {
    'plugin/browser-compat': [true, { allow: { features: OPTIONAL, partialImplementation: true } }],
    // The plugin doesn't know these.
    'max-nesting-depth': [0, { ignoreAtRules: ['media', 'supports', 'keyframes'] }],
    'unit-disallowed-list': ['cqw', 'cqh', 'cqi', 'cqb', 'cqmin', 'cqmax'],
  },
};
