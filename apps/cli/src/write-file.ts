import { writeFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { UserError } from '@coursepulse/core';

export async function writeResult(path: string, content: string | Readable): Promise<void> {
  try {
    await writeFile(path, content);
  } catch (error) {
    throw new UserError(
      `Cannot write ${path}: ${(error as NodeJS.ErrnoException).code ?? (error as Error).message}.`,
    );
  }
}
