import { readFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { Warehouse } from '@coursepulse/warehouse';
import { jsonLines, ok, query } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();

test('a store with the tables and the topic head of 0.1.0 opens whole', async () => {
  const data = path();
  const old = await Warehouse.open({ folder: data });
  await old.command('CREATE TABLE schema_migrations (name String) ENGINE = ReplacingMergeTree ORDER BY name');
  for (const name of ['0001_tables.sql', '0002_views.sql']) {
    const script = readFileSync(bundledPath('infra/clickhouse', name), 'utf8').replace(/^--.*\n/gm, '');
    for (const statement of script.split(/;$/m)) if (statement.trim()) await old.command(statement);
    await old.insert('schema_migrations', ['name'], [[name]]);
  }
  const sentence = { text: 'Fair quiz.', topic: 'assessment', topic_confidence: 0.5, sentiment: 'positive' };
  await old.insert('review_rows', ['id', 'sentiment_model', 'sentences'], [['1', 'old', [sentence]]]);
  await old.insert('tweet_rows', ['id', 'text'], [['2', 'Hello']]);
  const head = readFileSync(bundledPath('test/fixtures/topic-1.safetensors'));
  await old.insert(
    'model_activations',
    ['activation', 'task', 'file_base64'],
    [[1, 'topic', head.toString('base64')]],
  );
  await old.insert('dead_letter_rows', ['id', 'rejected_at'], [['3', '2020-01-01 00:00:00']]);
  await old.close();

  expect(await query(data, 'SELECT * FROM review_sentences')).toMatchObject([
    { ...sentence, sentiment_model: 'old', other_topics: [], sentiment_votes: {} },
  ]);
  expect(await query(data, 'SELECT text, relevant FROM tweets')).toEqual([{ text: 'Hello', relevant: null }]);
  expect(await query(data, 'SELECT reviews, scored_sentences FROM course_health')).toEqual([
    { reviews: 1, scored_sentences: 1 },
  ]);
  // The days of a dead letter count from the upgrade.
  expect(await query(data, 'SELECT id FROM dead_letters')).toEqual([{ id: '3' }]);
  const labels = jsonLines(await ok(['label', 'topic', file('text\nI loved the pasta.\n'), '--data', data]));
  expect(labels).toMatchObject([{ topic: 'Food', topic_confidence: expect.closeTo(0.6613, 2) }]);
});
