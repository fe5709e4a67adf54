import { loadModel, saveModel } from './model-file.js';

const file = saveModel(
  'toy/1',
  { name: 'é' },
  {
    codes: { dtype: 'I8', shape: [3], data: Int8Array.of(-1, 0, 1) },
    scales: { dtype: 'F32', shape: [2], data: Float32Array.of(0.5, 2) },
  },
);

test('keeps details and tensors', () => {
  const { details, tensor, version } = loadModel('toy/1', file);
  expect([details, [...tensor('codes', 'I8').data], [...tensor('scales', 'F32').data]]).toEqual([
    { name: 'é' },
    [-1, 0, 1],
    [0.5, 2],
  ]);
  expect(version).toMatch(/^toy-[0-9a-f]{12}$/);
});

test('refuses another format, and a file that is no model', () => {
  expect(() => loadModel('toy/2', file)).toThrow('its format is toy/1');
  expect(() => loadModel('toy/1', Buffer.from('not a model at all'))).toThrow('Cannot read a toy/1 model');
});
