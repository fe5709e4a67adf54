import { readSettings } from './settings.js';

test('reads lists and numbers, and takes an empty variable as unset', () => {
  expect(readSettings({ KAFKA_BROKERS: 'a:1, b:2', KAFKA_PARTITIONS: '3', CLICKHOUSE_URL: '' })).toEqual(
    expect.objectContaining({ KAFKA_BROKERS: ['a:1', 'b:2'], KAFKA_PARTITIONS: 3, KAFKA_TOPIC_PREFIX: '' }),
  );
});

test('names a wrong variable without showing its value', () => {
  expect(() => readSettings({ CLICKHOUSE_URL: 'me:secret@host' })).toThrow(
    /^CLICKHOUSE_URL must be an http:\/\/ or https:\/\/ URL\.$/,
  );
  expect(() => readSettings({ COURSEPULSE_THREADS: 'many' })).toThrow(
    'COURSEPULSE_THREADS must be a whole number above 0.',
  );
});
