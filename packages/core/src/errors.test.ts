import { describeFailure, UserError } from './errors.js';

test('an unexpected error is described by its class, code and frames, and never by its message', () => {
  const error = Object.assign(new SyntaxError('"private words"\n    at private place'), { code: 'ERR_X' });
  const described = describeFailure(error);
  expect(described.message).toBe('An unexpected SyntaxError (ERR_X) was thrown.');
  expect(described.stack[0]).toContain('errors.test.ts');
  expect(JSON.stringify([described, describeFailure('private words')])).not.toContain('private');
  expect(describeFailure(new UserError('Set the URL.'))).toEqual({ message: 'Set the URL.' });
});
