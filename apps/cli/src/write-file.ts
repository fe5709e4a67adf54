import { accessSync, constants, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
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

/** A model's card is a README.md, which must not replace one of the user's own. */
export function prepareModelFolder(out: string): void {
  try {
    mkdirSync(out, { recursive: true });
    accessSync(out, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to ${out}: ${(error as NodeJS.ErrnoException).code}.`);
  }
  if (
    readdirSync(out).length > 0 &&
    !['manifest.json', 'SHA256SUMS'].every((name) => existsSync(join(out, name)))
  ) {
    throw new UserError(
      `${out} holds other files. --out needs a new or empty folder, or a model directory to replace.`,
    );
  }
}
