import { openSession } from './session.js';

test('asking for CUDA without its provider is an error, and not a silent fallback', async () => {
  await expect(openSession(new Uint8Array(), 'fp32', 'cuda')).rejects.toThrow(
    'CUDA provider is not installed',
  );
});
