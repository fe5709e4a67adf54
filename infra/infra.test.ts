import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { bundledPath } from '@coursepulse/core';
import { scratch } from '../test/support/scratch.js';

const { folder, path } = scratch();

test('docker-compose.yml runs every worker app from its own image, and publishes ports on loopback only', () => {
  const { services } = parse(readFileSync(bundledPath('docker-compose.yml'), 'utf8'), { merge: true });
  for (const app of readdirSync(bundledPath('apps')).filter((name) => !['cli', 'trainer'].includes(name))) {
    expect(services[app]).toMatchObject({
      build: { dockerfile: 'infra/docker/Dockerfile', target: app },
      environment: { KAFKA_BROKERS: 'kafka:19092' },
    });
    expect(readFileSync(bundledPath('infra/docker/Dockerfile'), 'utf8')).toContain(
      `FROM worker AS ${app}\nCOPY --from=build /images/${app} /app\nENTRYPOINT ["node", "/app/dist/${app}.js"]`,
    );
  }
  expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toEqual([
    '127.0.0.1:9092:9092',
    '127.0.0.1:8123:8123',
  ]);
});

test('without Java, the local broker says what to install', () => {
  const args = ['--import', 'tsx', 'infra/kafka/main.ts', '--data', path()];
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: bundledPath(),
    env: { PATH: folder },
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining('openjdk=25 maven')]);
});
