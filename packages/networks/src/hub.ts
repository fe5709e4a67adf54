import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readSettings, UserError } from '@coursepulse/core';

const NAME = /^(?:\w[\w.-]*\/)?\w[\w.-]*$/;

async function download(name: string, file: string, path: string): Promise<void> {
  const { HF_ENDPOINT, HF_TOKEN } = readSettings();
  const partial = `${path}.${process.pid}`;
  try {
    const response = await fetch(`${HF_ENDPOINT}/${name}/resolve/main/${file}`, {
      headers: HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {},
    });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(response.body, createWriteStream(partial));
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true });
    throw new UserError(
      `${name} is not a folder, and its ${file} cannot be downloaded from Hugging Face (${(error as Error).message}).`,
    );
  }
}

/** A folder that holds the files: `source` itself, or else the cache's copy of the model of that name. */
export async function modelFolder(source: string, files: string[]): Promise<string> {
  if (existsSync(source)) return source;
  if (!NAME.test(source)) throw new UserError(`${source} is neither a folder nor a Hugging Face model name.`);
  const folder = join(readSettings().COURSEPULSE_CACHE, 'hub', source);
  for (const file of files)
    if (!existsSync(join(folder, file))) await download(source, file, join(folder, file));
  return folder;
}
