import { readFileSync } from 'node:fs';
import { scratch } from '../../../test/support/scratch.js';
import { bundledPath } from './paths.js';
import { settingsPage } from './settings-page.js';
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

const { file } = scratch();

test('a file gives what the environment does not, and a secret may be in a file of its own', () => {
  const config = file(
    `kafka_brokers: [a:1, b:2]\nKAFKA_PARTITIONS: 3\nKAFKA_TOPIC_PREFIX:\nCLICKHOUSE_URL: http://db:8123/x\nCLICKHOUSE_PASSWORD_FILE: ${file('01%@ /\n')}\n` +
      'KAFKA_SASL_MECHANISM: SCRAM-SHA-512\nKAFKA_SASL_USERNAME: me\nKAFKA_SASL_PASSWORD: 0123\n',
  );
  expect(readSettings({ COURSEPULSE_CONFIG: config, KAFKA_PARTITIONS: '9' })).toMatchObject({
    KAFKA_BROKERS: ['a:1', 'b:2'],
    KAFKA_PARTITIONS: 9,
    KAFKA_TLS: 'on',
    KAFKA_SASL_MECHANISM: 'scram-sha-512',
    KAFKA_SASL_PASSWORD: '0123',
    CLICKHOUSE_URL: 'http://default:01%25%40%20%2F@db:8123/x',
  });
});

test.each([
  ['KAFKA_BROKER: a:1', 'unknown setting, KAFKA_BROKER.'],
  ['HF_TOKEN=secret', 'must hold lines of the form NAME: value.'],
  ['HF_TOKEN: "secret', ':1 is not valid YAML'],
  ['HF_TOKEN: *secret', 'not valid YAML'],
  ['HF_TOKEN: {a: secret}', 'must be a plain value'],
  ['KAFKA_SASL_PASSWORD: secret', 'needs KAFKA_SASL_MECHANISM and KAFKA_SASL_USERNAME'],
  ['HF_TOKEN_FILE: /no/secret', 'HF_TOKEN_FILE cannot be read: ENOENT'],
  ['COURSEPULSE_RETENTION_DAYS: 0', 'COURSEPULSE_RETENTION_DAYS must be a whole number of days'],
])('%s is refused without its value', (content, message) => {
  const read = () => readSettings({ COURSEPULSE_CONFIG: file(content) });
  expect(read).toThrow(message);
  expect(read).not.toThrow('secret');
});

test('the reference is up to date', () => {
  expect(readFileSync(bundledPath('docs', 'settings.md'), 'utf8')).toBe(settingsPage());
});
