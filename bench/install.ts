import { hash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import type { Data } from './data.js';
import { type Command, run } from './processes.js';

export const peerFile = (name: string): string => bundledPath('bench', 'peers', name);
const cached = (...path: string[]): string => bundledPath('.cache', 'bench', ...path);

/** Makes a folder of the cache, unless it has been made from this version of the peers' file. */
async function once(name: string, file: string, make: (folder: string) => Promise<unknown>): Promise<string> {
  const stamp = cached(name, `made-${hash('sha256', readFileSync(peerFile(file))).slice(0, 12)}`);
  if (!existsSync(stamp)) {
    console.error(`Preparing ${cached(name)}, once.`);
    mkdirSync(cached(name), { recursive: true });
    await make(cached(name));
    writeFileSync(stamp, '');
  }
  return cached(name);
}

/** The command that runs one of the Python peers. */
export async function python(script: string): Promise<Command> {
  const environment = await once('python', 'requirements.txt', async (folder) => {
    await run([process.env.PYTHON ?? 'python3', '-m', 'venv', folder]);
    await run([`${folder}/bin/python`, '-m', 'pip', 'install', '-r', peerFile('requirements.txt')]);
  });
  return [`${environment}/bin/python`, '-B', peerFile(script)];
}

export function nodePackages(): Promise<string> {
  return once('node', 'package.json', (folder) => {
    copyFileSync(peerFile('package.json'), `${folder}/package.json`);
    return run(['npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund']);
  });
}

/** The folder of a peer's encoder, with a head that was fitted to the labelled training sentences. */
export function topicPeer(data: Data, engine: 'onnx' | 'bert'): Promise<string> {
  return once(engine, 'topics.py', async (folder) =>
    run([...(await python('topics.py')), 'train', engine, folder, data.path('reviews/sentences-train')]),
  );
}
