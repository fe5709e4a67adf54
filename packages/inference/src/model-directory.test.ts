import { bundledPath } from '@coursepulse/core';
import { scratch } from '../../../test/support/scratch.js';
import { Classifier } from './classifier.js';
import { ModelDirectory, packed } from './model-directory.js';

const { path } = scratch();
const bundled = ModelDirectory.read(bundledPath('models/multitask'));
const manifest = bundled.manifest('classifier/1');
const withFiles = (changes) => () => new ModelDirectory({ ...bundled.files, ...changes }, 'here');
const open = (changes, network = {}) =>
  Classifier.open(
    ModelDirectory.create({ ...manifest, ...changes }, { ...bundled.network('int8'), ...network }, ''),
    1,
  );

test.each(['manifest.json', 'model.onnx', 'tokenizer.json'])('a changed or missing %s is named', (name) => {
  const changed = Buffer.from(bundled.files[name]);
  changed[changed.length >> 1] ^= 1;
  expect(withFiles({ [name]: changed })).toThrow(
    `Cannot use the model here: ${name} does not match its checksum`,
  );
  expect(withFiles({ [name]: undefined })).toThrow(`${name} is missing`);
});

test('needs its checksums, but the card may be edited', () => {
  expect(withFiles({ SHA256SUMS: undefined })).toThrow('SHA256SUMS is missing');
  expect(withFiles({ SHA256SUMS: Buffer.alloc(0) })).toThrow('does not match its checksum');
  expect(withFiles({ 'README.md': Buffer.from('Ours') })().digest).toBe(bundled.digest);
  expect(() => ModelDirectory.read(path())).toThrow('There is no model directory');
});

test('a model of another kind replaces the old one whole', () => {
  const folder = path();
  bundled.write(folder);
  const words = { vocabulary: ['a'], stopWords: [], spelling: false };
  const other = ModelDirectory.create(manifest, { onnx: Buffer.from('x'), view: { words } }, 'Card');
  other.write(folder);
  expect(ModelDirectory.read(folder).files).toEqual(other.files);
});

test('parts that do not fit each other fail when the model is opened', async () => {
  await expect(open({ outputs: manifest.outputs.slice(0, 1) })).rejects.toThrow(
    'the manifest names 10 labels',
  );
  await expect(open({ format: 'classifier/9' })).rejects.toThrow('its format is classifier/9');
  await expect(open({}, { onnx: Buffer.from('not ONNX') })).rejects.toThrow('Cannot use the model');
});

test('a packed file is checked as it is stored, and read under its own name', () => {
  const [bytes, folder] = [Buffer.alloc(10_000, 'weights'), path()];
  ModelDirectory.of(manifest, packed('members.safetensors', bytes), '').write(folder);
  const directory = ModelDirectory.read(folder);
  expect(directory.file('members.safetensors')).toEqual(bytes);
  expect(directory.files['members.safetensors.br'].length).toBeLessThan(100);
  expect(() => new ModelDirectory({ ...directory.files, 'members.safetensors.br': bytes }, 'here')).toThrow(
    'does not match its checksum',
  );
});
