import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** This module runs from `packages/core/src` in a checkout and from `dist` once built. */
function findRoot(folder: string): string {
  if (existsSync(join(folder, 'schemas', 'released'))) return folder;
  if (dirname(folder) === folder)
    throw new Error('The installation is incomplete: schemas/released is missing.');
  return findRoot(dirname(folder));
}

const root = findRoot(dirname(fileURLToPath(import.meta.url)));

/** The path of a file that ships with coursepulse, such as a model or a migration. */
export function bundledPath(...parts: string[]): string {
  return join(root, ...parts);
}
