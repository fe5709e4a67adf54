import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '@coursepulse/core';

/** Where chDB keeps the store of a data folder. */
export function storePath(dataFolder: string): string {
  return join(resolve(dataFolder), 'clickhouse');
}

/** Opens chDB on a data folder. The folder holds learners' text and the pseudonym key, so it is private. */
export function openStore<T>(dataFolder: string, connect: (path: string) => T): T {
  const path = storePath(dataFolder);
  // chDB would read the rest as options, and open another folder.
  if (path.includes('?')) throw new UserError(`The data folder's path may not contain "?": ${dataFolder}`);
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UserError(`Cannot use ${dataFolder} as the data folder: ${(error as Error).message}.`);
  }
  try {
    return connect(path);
  } catch (error) {
    if ((error as Error).name !== 'ChdbConnectionError') throw error;
    throw new UserError(
      `Cannot open the store in ${dataFolder}. Only one process can hold it at a time. To share it, ` +
        'keep `coursepulse serve` running on it.',
    );
  }
}
