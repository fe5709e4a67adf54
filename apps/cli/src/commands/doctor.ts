import { readSettings, type Settings } from '@coursepulse/core';
import { examine, type Finding, ok, skip } from '../doctor/finding.js';
import { checkMachine } from '../doctor/machine.js';
import { checkServices } from '../doctor/services.js';
import { checkStore } from '../doctor/store.js';
import type { StoreOptions } from '../options.js';
import { plural } from '../output.js';
import { locate } from '../store.js';

interface Options extends StoreOptions {
  json?: boolean;
  timeout: number;
}

async function kafka(settings: Settings, timeoutMs: number): Promise<Finding[]> {
  if (!settings.KAFKA_BROKERS) return [{ check: 'kafka', ...skip('KAFKA_BROKERS is not set') }];
  // The client needs a native module, whose failure is a finding already.
  const loaded = await import('../doctor/kafka.js').catch(() => undefined);
  return loaded?.checkKafka(settings, timeoutMs) ?? [{ check: 'kafka', ...skip('its client does not load') }];
}

async function findAll(options: Options): Promise<Finding[]> {
  let settings: Settings | undefined;
  const read = await examine({ name: 'settings', fix: 'See docs/settings.md.' }, () => {
    settings = readSettings();
    return ok('valid');
  });
  const local = [read, ...(await checkMachine(settings))];
  if (!settings) return local;
  const timeoutMs = 1000 * options.timeout;
  const remote = await Promise.all([
    checkStore(locate(options), settings, timeoutMs),
    kafka(settings, timeoutMs),
    checkServices(settings, timeoutMs),
  ]);
  return [...local, ...remote.flat()];
}

function table(findings: Finding[], failures: number): string {
  const width = Math.max(...findings.map(({ check }) => check.length));
  const lines = findings.map(({ status, check, detail }) => {
    const mark = status === 'fail' ? 'FAIL' : status;
    return `${mark.padEnd(4)}  ${check.padEnd(width)}  ${detail}`;
  });
  return [...lines, '', failures > 0 ? `${plural(failures, 'check')} failed.` : 'Nothing failed.'].join('\n');
}

export default async function doctor(options: Options): Promise<void> {
  const checks = await findAll(options);
  const failures = checks.filter(({ status }) => status === 'fail').length;
  const report = options.json ? JSON.stringify({ ok: failures === 0, checks }) : table(checks, failures);
  // A check that ran out of time may still hold a connection.
  process.stdout.write(`${report}\n`, () => process.exit(failures > 0 ? 1 : 0));
}
