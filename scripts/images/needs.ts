import { readdirSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { bundledPath } from '@coursepulse/core';
import { BUNDLING, ENTRY_POINTS, RUNTIME_PACKAGES } from '../bundling.js';

/** What one program needs in order to run. Paths are relative to the root. */
export interface Needs {
  code: Map<string, string>;
  files: Set<string>;
  packages: Set<string>;
}

/** An entry point bundled by itself, so that it holds nothing that only another one uses. */
async function bundle(name: string): Promise<Map<string, string>> {
  const entryPoints = ENTRY_POINTS.filter(({ out }) => out === name);
  if (entryPoints.length === 0) throw new Error(`dist/${name}.js is not an entry point.`);
  const { metafile, outputFiles } = await build({
    ...BUNDLING,
    entryPoints,
    outdir: 'dist',
    sourcemap: false,
    metafile: true,
    write: false,
  });
  // esbuild also writes chunks for `import()`s in code that it has dropped.
  const reached = new Set([`dist/${name}.js`]);
  for (const path of reached)
    for (const each of metafile.outputs[path]!.imports) if (!each.external) reached.add(each.path);
  const texts = outputFiles.map(({ path, text }) => [relative(bundledPath(), resolve(path)), text] as const);
  return new Map(texts.filter(([path]) => reached.has(path)));
}

/**
 * The paths that one source file hands to `bundledPath`. A last part that is a variable stands for those of the
 * folder's entries that the file spells, or else for all of them.
 */
function filesNamedIn(source: string): string[] {
  return [...source.matchAll(/\bbundledPath\d*\(\s*((?:"[^"]+",?\s*)+)(.)/g)].flatMap(([, parts, next]) => {
    const path = parts!.match(/(?<=")[^",\s]+(?=")/g)!.join('/');
    const spelt =
      next === ')' ? [] : readdirSync(bundledPath(path)).filter((name) => source.includes(`"${name}"`));
    return spelt.length > 0 ? spelt.map((name) => `${path}/${name}`) : [path];
  });
}

/** Read off the bundled code: the files and packages that it names, and those of any thread that it starts. */
export async function needsOf(app: string): Promise<Needs> {
  const needs: Needs = { code: new Map(), files: new Set(), packages: new Set() };
  const entries = new Set([app]);
  for (const entry of entries) {
    for (const [path, code] of await bundle(entry)) {
      needs.code.set(path, code);
      // esbuild puts each source file's path above its code.
      for (const file of code.split(/^\/\/ \S+$/m).flatMap(filesNamedIn)) {
        const other = /^dist\/(.+)\.js$/.exec(file)?.[1];
        if (!other) needs.files.add(file);
        // A class that can both fit and predict names the trainer, but no worker fits.
        else if (other !== 'trainer') entries.add(other);
      }
      // A search of the text also finds what `createRequire` loads, which esbuild does not see.
      for (const name of RUNTIME_PACKAGES)
        if (code.includes(`"${name}"`) || code.includes(`"${name}/`)) needs.packages.add(name);
    }
  }
  return needs;
}
