import { readFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { activate } from '@coursepulse/pipeline';
import { cli, inStore, jsonLines, ok, query } from './support/cli.js';
import { scratch } from './support/scratch.js';
import { viewsIn } from './support/store.js';
import { untrainedDkt } from './support/tracing.js';

const { file, path } = scratch();
const data = path();
const at = ['--data', data];
const head = readFileSync(bundledPath('test/fixtures/topic-1.safetensors'));

const inputs = [
  ...[
    '--reviews',
    file(
      'review_id,author_id,text,rating,discipline,term\nr1,ann,I loved the pasta. The quiz was unfair.,4,Cooking,Spring\nr2,,Clear lectures.,,,\n',
    ),
  ],
  ...[
    '--posts',
    file(
      'post_id,thread_id,parent_id,author_role,created_at,text\np1,t,p0,student,2026-01-05T09:00:00Z,When is the essay due?\n',
    ),
  ],
  ...['--tweets', file('text\nOnline classes work well\n')],
  ...['--attempts', file('learner_id,exercise_id,correct\nann,e0,1\nbea,e1,0\nann,e1,0\nann,e2,1\n')],
  ...['--attribute', 'term'],
];
const env = { COURSEPULSE_PSEUDONYM_KEY: 'one key for two stores' };
const models = async (store = data) => jsonLines(await ok(['models', '--json', '--data', store]));

async function activateOwn(store) {
  await inStore(store, async (warehouse) => {
    await activate(warehouse, 'topic', head);
    await activate(warehouse, 'tracing', untrainedDkt(['e0', 'e1', 'e2', 'e3'], ''));
    await activate(warehouse, 'keywords', Buffer.from('["campus"]'));
    await activate(
      warehouse,
      'forum-documents',
      Buffer.from(
        JSON.stringify([
          { kind: 'faq', title: 'When is the essay due?', text: 'On Sunday.', location: 'faq' },
        ]),
      ),
    );
  });
}

let bundled;
beforeAll(async () => {
  await ok(['run', ...inputs, ...at], { env });
  bundled = await viewsIn(data);
  await activateOwn(data);
});

test('relabelling gives what a fresh run with the new models gives, and until then mixed labels are pointed out', async () => {
  const later = ['--reviews', file('text\nThe soup was cold.\n')];
  await ok(['run', ...later, ...at], { env });
  expect((await cli(['sql', 'SELECT 1', ...at])).stderr).toContain(
    'The stored topic labels come from more than one model',
  );
  await ok(['report', '--out', path('report.html'), ...at]);
  expect(readFileSync(path('report.html'), 'utf8')).toContain(
    'The topic labels come from more than one model',
  );

  expect(await ok(['relabel', 'reviews', 'attempts', '--dry-run', ...at])).toBe(
    'Behind the active models: 2 reviews, 4 attempts\n',
  );
  expect(await ok(['relabel', ...at])).toBe('Relabelled: 2 reviews, 1 tweet, 1 post, 4 attempts\n');
  expect(await cli(['relabel', ...at])).toMatchObject({ stdout: 'No record is behind the active models.\n' });
  expect((await cli(['sql', 'SELECT 1', ...at])).stderr).toBe('');

  const fresh = path();
  await activateOwn(fresh);
  await ok(['run', ...inputs, ...later, '--data', fresh], { env });
  const relabelled = await viewsIn(data);
  expect(relabelled).toEqual(await viewsIn(fresh));
  expect(relabelled.recommendations).not.toEqual([]);
});

test('a model goes from one store to another, where it is published before it is used', async () => {
  const other = path();
  for (const { id, task } of (await models()).filter(({ task }) => ['topic', 'tracing'].includes(task))) {
    await ok(['models', 'export', id, '--out', path(id), ...at]);
    expect(await ok(['models', 'publish', path(id), '--data', other])).toBe(`${id}\n`);
    expect(await models(other)).toContainEqual(
      expect.objectContaining({ id, task, state: 'published', active_for: [] }),
    );
    const misplaced = await cli([
      'models',
      'activate',
      id,
      ...(task === 'topic' ? ['--course', 'a'] : []),
      '--data',
      other,
    ]);
    expect(misplaced).toMatchObject({ code: 1, stderr: expect.stringContaining('--course') });
    await ok(['models', 'activate', id, ...(task === 'tracing' ? ['--course', ''] : []), '--data', other]);
  }
  await ok(['run', ...inputs, '--data', other]);
  const used = "SELECT DISTINCT model FROM label_models WHERE task IN ('topic', 'tracing') ORDER BY model";
  expect(await query(other, used)).toEqual(await query(data, used));
});

test('rollbacks go back one model at a time, as far as the bundled ones, and old labels then return', async () => {
  const second = untrainedDkt(['e0', 'e1'], '');
  const first = (await models()).find(({ task }) => task === 'tracing').id;
  await inStore(data, (warehouse) => activate(warehouse, 'tracing', second));
  expect(await ok(['models', 'rollback', 'tracing', ...at])).toBe(
    `tracing for (no course): from ${second.digest} to ${first}\n`,
  );
  for (const task of ['tracing', 'topic', 'keywords', 'knowledge'])
    expect(await ok(['models', 'rollback', task, ...at])).toContain('to the default');
  expect(await cli(['models', 'rollback', 'topic', ...at])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nothing to roll back'),
  });
  expect(new Set((await models()).map(({ state }) => state))).toEqual(new Set(['retired']));

  await ok(['relabel', ...at]);
  const now = await viewsIn(data);
  for (const view of ['tweets', 'posts', 'forum_interventions', 'attempts', 'mastery', 'recommendations'])
    expect(now[view]).toEqual(bundled[view]);
  expect(now.review_sentences).toEqual(expect.arrayContaining(bundled.review_sentences));
});
