import { readFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { generate } from './generate.js';

test('the generated types and released schemas are up to date (npm run schemas)', () => {
  const types = 'packages/events/src/generated.ts';
  expect(Object.fromEntries(generate(bundledPath()))).toEqual({
    [types]: readFileSync(bundledPath(types), 'utf8'),
  });
});
