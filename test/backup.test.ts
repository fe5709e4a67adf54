import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { activate } from '@coursepulse/pipeline';
import { BACKED_UP } from '../packages/warehouse/src/backup.js';
import { pagesOf } from '../packages/warehouse/src/table-pages.js';
import { SAMPLE_ARGS, cli, inStore, ok } from './support/cli.js';
import { scratch } from './support/scratch.js';
import { tablesOf, viewsIn } from './support/store.js';
import { untrainedDkt } from './support/tracing.js';

const { file, path } = scratch();
const [data, backup] = [path(), path()];
const sample = SAMPLE_ARGS.map((arg, i) =>
  i % 2 ? file(`${readFileSync(arg, 'utf8').split('\n', 30).join('\n')}\n`) : arg,
);
const own = [
  ...['--attempts', file('learner_id,exercise_id,correct\nann,e0,1\nann,e1,0.3333333333333333\ngone,e1,1\n')],
  ...[
    '--reviews',
    file(
      `review_id,course_id,text,rating\nr1,"it's \\ 😀\t",Old text.,3\nr1,"it's \\ 😀\t","New\n""text"".",3\nr2,,Bad,9\n`,
    ),
  ],
];

beforeAll(async () => {
  await inStore(data, (warehouse) => activate(warehouse, 'tracing', untrainedDkt(['e0', 'e1', 'e2'], '')));
  await ok(['run', ...sample, ...own, '--data', data]);
  await ok(['forget', 'gone', '--data', data]);
  await ok(['backup', backup, '--data', data]);
});

test('a restored store has the same views, and goes on where the old one was', async () => {
  const restored = path();
  await ok(['migrate', '--data', restored]);
  await ok(['restore', backup, '--data', restored]);
  expect(statSync(backup).mode & 0o77).toBe(0);
  expect(await viewsIn(restored)).toEqual(await viewsIn(data));

  const next = [...own, '--attempts', file('learner_id,exercise_id,correct\nann,e2,1\n')];
  for (const store of [data, restored])
    expect(await ok(['run', ...next, '--data', store])).toBe(
      'read 7 = stored 1 + duplicate 4 + rejected 1 + skipped 1\n',
    );
  const { attempts, recommendations } = await viewsIn(data);
  expect(await viewsIn(restored)).toMatchObject({ attempts, recommendations });
});

test('every table is backed up or can be computed again, and pages of any size hold each row once', () =>
  inStore(data, async (warehouse) => {
    const tables = Object.keys(await tablesOf(warehouse));
    expect(tables.filter((name) => !BACKED_UP.includes(name) && !name.endsWith('_rollup')).sort()).toEqual([
      'expiries',
      'refreshes',
      'schema_migrations',
    ]);
    for (const table of ['review_rows', 'attempt_log', 'model_files', 'model_activations', 'weight_sets']) {
      const read = async (bytes) => {
        const texts = [];
        for await (const page of (await pagesOf(warehouse, table, bytes)).pages) texts.push(await text(page));
        return { pages: texts.length, lines: texts.join('').split('\n').sort() };
      };
      const [whole, paged] = [await read(), await read(table.startsWith('model') ? 1 : 2_000)];
      expect(paged.lines).toEqual(whole.lines);
      if (table !== 'weight_sets') expect(paged.pages).toBeGreaterThan(1);
    }
  }));

test('nothing is overwritten, and a damaged backup leaves a store that says so until a restore finishes', async () => {
  const fails = async (args, message) =>
    expect(await cli(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  await fails(['backup', backup, '--data', data], 'is not empty');
  await fails(['restore', backup, '--data', data], 'This store holds data');

  const [damaged, target] = [path(), path()];
  cpSync(backup, damaged, { recursive: true });
  const part = join(damaged, 'attempt_log.1.jsonl.gz');
  writeFileSync(part, readFileSync(part).subarray(0, 100));
  await fails(['restore', damaged, '--data', target], 'attempt_log.1.jsonl.gz is missing or damaged');
  await fails(['sql', 'SELECT 1', '--data', target], 'has not finished');
  await ok(['restore', backup, '--data', target]);
  expect((await viewsIn(target)).reviews).toEqual((await viewsIn(data)).reviews);
});
