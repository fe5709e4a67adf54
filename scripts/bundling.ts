import { readdirSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import type { BuildOptions } from 'esbuild';
import { bundledPath } from '@coursepulse/core';

export const MANIFEST = JSON.parse(readFileSync(bundledPath('package.json'), 'utf8')) as {
  dependencies: Record<string, string>;
  files: string[];
};

/** Packages that are loaded from `node_modules` when a program runs. All others are bundled. */
export const RUNTIME_PACKAGES = [...Object.keys(MANIFEST.dependencies), 'onnxruntime-node'];

export const ENTRY_POINTS = [
  ...readdirSync(bundledPath('apps')).map((app) => ({ in: `apps/${app}/src/main.ts`, out: app })),
  { in: 'packages/inference/src/inference-thread.ts', out: 'inference-thread' },
  { in: 'packages/sentiment/src/members-thread.ts', out: 'members-thread' },
  { in: 'packages/importers/src/binary/process.ts', out: 'decoder-process' },
];

export const BUNDLING = {
  absWorkingDir: bundledPath(),
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  sourcemap: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  external: [...RUNTIME_PACKAGES, ...builtinModules],
  logLevel: 'warning',
} satisfies BuildOptions;
