import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'test/**'];

/** Each layer, and the layers that it may import. Model packages know nothing of streams or storage. */
const LAYERS = {
  base: ['base'],
  model: ['base', 'model'],
  io: ['base', 'model'],
  pipeline: ['base', 'model', 'io', 'pipeline'],
  app: ['base', 'model', 'io', 'pipeline'],
};

export default defineConfig(
  { ignores: ['dist', '.cache', '.nx', '.coursepulse*', 'coverage'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // With noUncheckedIndexedAccess, `!` is how numeric code says that an index is in range.
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  {
    files: ['apps/*/src/**/*.ts', 'packages/*/src/**/*.ts'],
    ignores: TESTS,
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints: Object.entries(LAYERS).map(([layer, allowed]) => ({
            sourceTag: `layer:${layer}`,
            onlyDependOnLibsWithTags: allowed.map((name) => `layer:${name}`),
          })),
        },
      ],
    },
  },
);
