import { cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { bundledPath } from '@coursepulse/core';
import { MANIFEST } from '../bundling.js';
import { type Needs, needsOf } from './needs.js';

const NATIVE = /\.(node|dll|dylib|so(\.\d+)*)$/;
const FOR_DEVELOPERS = /node_modules\/.*(\.(d\.[cm]?ts|map)|\/(readme|changelog|history)\.md)$/i;

function isNeededHere(path: string): boolean {
  if (!NATIVE.test(path)) return !FOR_DEVELOPERS.test(path);
  const words = path.split(/[/.-]/);
  return words.includes(process.platform) && words.includes(process.arch) && !words.includes('musl');
}

/** Where Node finds a package from `folder`, if it is installed. */
function locate(name: string, folder: string): string | undefined {
  const path = join(folder, 'node_modules', name);
  if (existsSync(bundledPath(path, 'package.json'))) return path;
  return folder === '.' ? undefined : locate(name, dirname(folder));
}

/** The folders of these packages and of all that they depend on. */
function withDependencies(names: Iterable<string>): Set<string> {
  const folders = new Set([...names].map((name) => join('node_modules', name)));
  for (const folder of folders) {
    const { dependencies, optionalDependencies } = JSON.parse(
      readFileSync(bundledPath(folder, 'package.json'), 'utf8'),
    ) as Record<string, Record<string, string> | undefined>;
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      // The rest of its dependencies serve its install script.
      if (folder.endsWith('onnxruntime-node') && name !== 'onnxruntime-common') continue;
      const found = locate(name, folder);
      if (found) folders.add(found);
    }
  }
  return folders;
}

async function contentsOf(app: string): Promise<Needs> {
  if (app === 'cli') {
    const packages = new Set(Object.keys(MANIFEST.dependencies));
    return { code: new Map(), files: new Set(MANIFEST.files), packages };
  }
  const needs = await needsOf(app);
  // A worker always has a server, and loads the embedded engine only for a folder.
  needs.packages.delete('chdb');
  return needs;
}

/** Fills `folder` with all that an app needs on this platform, and returns its size. The command needs a build. */
export async function assemble(app: string, folder: string): Promise<number> {
  const { code, files, packages } = await contentsOf(app);
  let bytes = 0;
  for (const [path, text] of code) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    bytes += Buffer.byteLength(text);
  }
  const seen = new Set<string>();
  const filter = (path: string): boolean => {
    const stats = statSync(path);
    if (stats.isDirectory()) return true;
    if (seen.has(path) || !isNeededHere(relative(bundledPath(), path))) return false;
    seen.add(path);
    bytes += stats.size;
    return true;
  };
  for (const path of ['package.json', ...files, ...withDependencies(packages)])
    cpSync(bundledPath(path), join(folder, path), { recursive: true, dereference: true, filter });
  return bytes;
}
