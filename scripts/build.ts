import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundledPath } from '@coursepulse/core';
import { BUNDLING, ENTRY_POINTS } from './bundling.js';

const dist = bundledPath('dist');

rmSync(dist, { recursive: true, force: true });

await build({ ...BUNDLING, entryPoints: ENTRY_POINTS, outdir: dist });

// As a dependency, onnxruntime-node would run an install script that downloads CUDA libraries, and fail
// wherever only the npm registry can be reached. A package cannot switch that off for its users, so the
// CPU build ships inside dist/, where Node resolves it first.
for (const name of ['onnxruntime-node', 'onnxruntime-common']) {
  cpSync(bundledPath('node_modules', name), join(dist, 'node_modules', name), {
    recursive: true,
    filter: (path) => !/(?:win32|providers_(?:cuda|tensorrt)\.so)$/.test(path),
  });
}
