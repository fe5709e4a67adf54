import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundledPath } from '@coursepulse/core';

const dist = bundledPath('dist');
const { dependencies } = JSON.parse(readFileSync(bundledPath('package.json'), 'utf8')) as {
  dependencies: Record<string, string>;
};

rmSync(dist, { recursive: true, force: true });

await build({
  absWorkingDir: bundledPath(),
  entryPoints: [
    ...readdirSync(bundledPath('apps')).map((app) => ({ in: `apps/${app}/src/main.ts`, out: app })),
    { in: 'packages/inference/src/inference-thread.ts', out: 'inference-thread' },
    { in: 'packages/importers/src/binary/process.ts', out: 'decoder-process' },
  ],
  outdir: dist,
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  sourcemap: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: [...Object.keys(dependencies), ...builtinModules, 'onnxruntime-node'],
  logLevel: 'warning',
});

// As a dependency, onnxruntime-node would run an install script that downloads CUDA libraries, and fail
// wherever only the npm registry can be reached. A package cannot switch that off for its users, so the
// CPU build ships inside dist/, where Node resolves it first.
for (const name of ['onnxruntime-node', 'onnxruntime-common']) {
  cpSync(bundledPath('node_modules', name), join(dist, 'node_modules', name), {
    recursive: true,
    filter: (path) => !/(?:win32|providers_(?:cuda|tensorrt)\.so)$/.test(path),
  });
}
