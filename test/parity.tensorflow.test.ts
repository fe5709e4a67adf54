import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { bundledPath } from '@coursepulse/core';
import { ARCHITECTURES } from '@coursepulse/networks';
import { tensorflowEnv } from '@coursepulse/tensorflow/setup';

const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';

/** TensorFlow can only be loaded by a process that was started for it. */
async function probe(name, argument) {
  const command = ['--import', 'tsx', bundledPath('test/probes', name), argument];
  const { stdout } = await promisify(execFile)(process.execPath, command, {
    cwd: bundledPath(),
    env: tensorflowEnv(),
  });
  return JSON.parse(stdout);
}

test("the encoder gives PyTorch's token vectors, in a padded batch", async () => {
  const gaps = await probe('encoder.ts', bundledPath('test/fixtures/encoders.json'));
  expect(gaps[MINILM]).toBeLessThan(1e-4);
});

test('ONNX serves what TensorFlow.js trained, over histories longer than a training window', async () => {
  const gaps = await probe('dkt.ts', '');
  expect(Math.max(gaps.default, gaps.classic)).toBeLessThan(1e-4);
});

describe('on pretrained weights', () => {
  let results;
  beforeAll(async () => (results = await probe('architectures.ts', MINILM)));

  test.each(ARCHITECTURES)('%s exports faithfully, ignores batch-mates and has true gradients', (name) => {
    const { fp32, int8, slopes } = results[name];
    expect(fp32.gap).toBeLessThan(1e-4);
    expect(int8.gap).toBeLessThan(0.4);
    expect([fp32.sameAlone, int8.sameAlone]).toEqual([true, true]);
    expect(slopes.length).toBeGreaterThan(0);
    for (const slope of slopes) expect(slope).toBeCloseTo(1, 1);
  });
});
