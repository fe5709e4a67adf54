import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { bundledPath, UserError } from '@coursepulse/core';

const POM = bundledPath('infra', 'kafka', 'pom.xml');
const INSTALL = `
  Linux:  micromamba install -c conda-forge openjdk=25 maven
  macOS:  brew install maven  (it brings Java; put that Java on PATH as brew's notes say)
Or set KAFKA_BROKERS to a Kafka 4 broker that is already running.`;

function requireJava(): void {
  const { error, stderr } = spawnSync('java', ['-version'], { encoding: 'utf8' });
  const version = error ? undefined : /version "(\d+)/.exec(stderr)?.[1];
  if (Number(version) >= 25) return;
  const found = version ? `Java ${version} is on PATH` : 'there is no java on PATH';
  throw new UserError(
    `The local Kafka broker needs Java 25 or later and Maven, but ${found}. Install them:${INSTALL}`,
  );
}

/** The broker's Java class path. Maven fetches the jars the first time. */
export function kafkaClassPath(): string {
  requireJava();
  const folder = bundledPath('.cache', `kafka-jars-${hash('sha256', readFileSync(POM)).slice(0, 8)}`);
  if (!existsSync(folder)) {
    console.error('Fetching Apache Kafka with Maven.');
    const partial = `${folder}.${process.pid}`;
    const { error, status } = spawnSync(
      'mvn',
      ['-B', '-q', '-f', POM, 'dependency:copy-dependencies', `-DoutputDirectory=${partial}`],
      { stdio: ['ignore', 2, 2] },
    );
    if (error)
      throw new UserError(
        `The local Kafka broker needs Maven, but there is no mvn on PATH. Install it:${INSTALL}`,
      );
    if (status !== 0) throw new UserError("Maven could not fetch Kafka's jars; its output is above.");
    renameSync(partial, folder);
  }
  return `${folder}/*`;
}
