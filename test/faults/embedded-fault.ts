import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { randomLcg } from 'd3-random';
import { bundledPath } from '@coursepulse/core';
import { cli, ok } from '../support/cli.js';
import { Input } from './input.js';
import { prepareStore, runArguments, SAME_KEY } from './store.js';
import { differences, readViews } from './views.js';

const HOOK = `--import ${pathToFileURL(bundledPath('test', 'faults', 'kill-at-insert.js')).href}`;

/**
 * Runs the same files into copies of one store: once undisturbed, and in each trial killed `kills` times, each at a
 * random insert of those that are left, before a run that is let finish.
 */
export async function killedRuns(seed, scratch, { trials, kills }) {
  const random = randomLcg(seed + 1);
  const input = new Input(seed, scratch);
  const files = [1, 2, 3].flatMap(() => input.next({ texts: 30, attempts: 1_500 }));
  const copy = (name) => (
    cpSync(join(scratch, 'empty'), join(scratch, name), { recursive: true, verbatimSymlinks: true }),
    join(scratch, name)
  );
  const run = (folder, at) =>
    cli(runArguments(folder, files), { env: { ...SAME_KEY, NODE_OPTIONS: HOOK, KILL_AT_INSERT: `${at}` } });

  await prepareStore(join(scratch, 'empty'), scratch);
  const undisturbed = copy('undisturbed');
  const inserts = Number(/^inserts (\d+)$/m.exec((await run(undisturbed, 0)).stderr)[1]);
  const expected = await readViews({ folder: undisturbed });
  const outcome = { inserts, killed: 0, attempts: expected.attempts.length, differences: [] };
  for (let trial = 0; trial < trials; trial++) {
    const folder = copy(`trial-${trial}`);
    for (let kill = 0, left = 0.8 * inserts; kill < kills; kill++) {
      const at = Math.ceil(left * random());
      if ((await run(folder, at)).code === null) outcome.killed++;
      left = Math.max(1, left - at);
    }
    await ok(runArguments(folder, files), { env: SAME_KEY });
    outcome.differences.push(...differences(expected, await readViews({ folder })));
  }
  return outcome;
}
