import { readSettings } from '@coursepulse/core';
import { retentionChanges } from '@coursepulse/stream/kafka';
import { partitions, replication, retention } from './topics.js';

const settings = readSettings({ KAFKA_PARTITIONS: '1' });
const topic = (replicas, inSync, config) => [
  {
    topic: 'raw.posts',
    partitions: [{ replicas, inSync }],
    config: { ...retentionChanges(7), 'min.insync.replicas': '2', ...config },
  },
];

test.each([
  [topic(3, 3), 'ok', 'all in sync'],
  [topic(3, 2), 'warn', 'out of sync'],
  [topic(3, 1), 'fail', 'too few replicas are in sync'],
  [topic(1, 1), 'warn', 'fewer than 3 replicas'],
  [topic(3, 3, { 'min.insync.replicas': '1' }), 'warn', 'Set min.insync.replicas'],
])('replication on three brokers, case %#', (topics, status, advice) => {
  expect(replication(topics, settings, 3)).toEqual({ status, detail: expect.stringContaining(advice) });
});

test.each([
  [{}, 'ok'],
  [{ 'retention.ms': '-1' }, 'warn'],
  [{ 'segment.ms': '604800000' }, 'warn'],
  [{ 'message.timestamp.type': 'CreateTime' }, 'warn'],
  [{ 'cleanup.policy': 'compact,delete' }, 'fail'],
])('retention with %j is %s', (config, status) => {
  expect(retention(topic(3, 3, config), settings).status).toBe(status);
});

test('fewer partitions than are asked for is a warning', () => {
  expect(partitions(topic(3, 3), readSettings({})).detail).toMatch(/^raw\.posts: fewer partitions/);
});
