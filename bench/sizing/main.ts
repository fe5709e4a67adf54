import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { bundledPath } from '@coursepulse/core';
import { type Kind, KINDS } from '@coursepulse/events';
import { startBroker } from '../../infra/kafka/broker.js';
import { costOf, coursepulse, launch } from './measure.js';
import { type Costs, tablesOf } from './tables.js';

for (const kind of KINDS) program.requiredOption(`--${kind}s <file>`, `a few thousand ${kind}s or more`);
const options = program
  .description(
    'Measures what an event costs each worker, Kafka and ClickHouse, on servers of its own. Needs Linux.',
  )
  .option('--store <dir>', 'an embedded store whose trained models to use; it is copied')
  .option('--write', 'put the tables in docs/sizing.md')
  .parse()
  .opts<Record<`${Kind}s`, string> & { store?: string; write?: boolean }>();

const folder = mkdtempSync(join(tmpdir(), 'coursepulse-sizing-'));
const [store, brokerFolder] = [join(folder, 'store'), join(folder, 'broker')];
if (options.store) cpSync(options.store, store, { recursive: true, verbatimSymlinks: true });
const broker = await startBroker(brokerFolder);
// None of the caller's settings, which may name real servers.
const env: NodeJS.ProcessEnv = { KAFKA_BROKERS: broker.address, COURSEPULSE_THREADS: '1' };
const warehouse = launch(env, 'warehouse', '--data', store, '--port', '0');
const closed = once(warehouse, 'close');
try {
  const [line] = (await Promise.race([once(warehouse.stdout!, 'data'), closed])) as [unknown];
  env.CLICKHOUSE_URL = /http\S+/.exec(String(line))?.[0];
  if (!env.CLICKHOUSE_URL) throw new Error('`coursepulse warehouse` did not start. Has `npm run build` run?');
  await coursepulse(env, 'migrate');

  const cluster = { env, brokerFolder, warehouse };
  const costs = {} as Costs;
  for (const kind of KINDS) {
    console.error(`Measuring ${kind}s.`);
    const single = join(folder, `${kind}.csv`);
    writeFileSync(
      single,
      readFileSync(bundledPath('samples', `${kind}s.csv`), 'utf8')
        .split('\n', 2)
        .join('\n'),
    );
    costs[kind] = {
      single: await costOf(cluster, kind, single),
      file: await costOf(cluster, kind, options[`${kind}s`]),
    };
  }

  const tables = tablesOf(costs);
  console.log(tables);
  const page = bundledPath('docs/sizing.md');
  const measured = /(?<=<!-- measured -->\n)[^]*(?=<!-- end -->)/;
  if (options.write) writeFileSync(page, readFileSync(page, 'utf8').replace(measured, `${tables}\n`));
} finally {
  warehouse.kill();
  await Promise.all([closed, broker.stop()]);
  rmSync(folder, { recursive: true, force: true });
}
