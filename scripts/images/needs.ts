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

/** The paths that code hands to `bundledPath`, as far as their parts are literal. */
function filesNamedIn(code: string): string[] {
  return [...code.matchAll(/\bbundledPath\d*\(\s*((?:"[^"]+",?\s*)+)/g)].map(([, parts]) =>
    parts!.match(/(?<=")[^",\s]+(?=")/g)!.join('/'),
  );
}

/** Read off the bundled code: the files and packages that it names, and those of any thread that it starts. */
export async function needsOf(app: string): Promise<Needs> {
  const needs: Needs = { code: new Map(), files: new Set(), packages: new Set() };
  const entries = new Set([app]);
  for (const entry of entries) {
    for (const [path, code] of await bundle(entry)) {
      needs.code.set(path, code);
      for (const file of filesNamedIn(code)) {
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
