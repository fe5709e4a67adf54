import { basename } from 'node:path';
import { labelLogs, log, readSettings, type Settings, Unavailable, UserError } from '@coursepulse/core';
import { Breaker, runWorker, whenAvailable, type Worker } from '@coursepulse/stream';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { requireMigrated, serverOf, Warehouse } from '@coursepulse/warehouse';
import { drainSignal, logFatal, logProcessEvents } from './monitoring/lifetime.js';
import type { Monitor } from './monitoring/monitor.js';
import { type Own, owning } from './owner.js';

export interface Resources {
  settings: Settings;
  /** Connects to ClickHouse, whose tables must be up to date. */
  warehouse: () => Promise<Warehouse>;
  /** Users' models are kept in ClickHouse. Without it there are only the bundled ones. */
  modelStore: () => Promise<Warehouse | undefined>;
  own: Own;
}

type Open = (resources: Resources) => Worker | Promise<Worker>;

/** The worker's name before it is open: `coursepulse worker NAME` or `node dist/NAME.js`. */
function appName(): string {
  const [, script = '', command, name] = process.argv;
  return command === 'worker' && name ? name : basename(script, '.js');
}

async function serve(open: Open, own: Own, signal: AbortSignal, monitor: Monitor): Promise<void> {
  const settings = readSettings();
  const { serveProbes } = await import('./monitoring/probes.js');
  const probes = await serveProbes(monitor, settings, signal);
  if (probes) own(probes);

  let connection: Warehouse | undefined;
  async function warehouse(): Promise<Warehouse> {
    const server = serverOf(settings);
    if (!server)
      throw new UserError(
        'This worker needs CLICKHOUSE_URL. For a local server, run `coursepulse warehouse`.',
      );
    connection ??= own(await Warehouse.open(server));
    await requireMigrated(connection);
    return connection;
  }

  const modelStore = async (): Promise<Warehouse | undefined> =>
    settings.CLICKHOUSE_URL ? warehouse() : undefined;

  const transport = own(new KafkaTransport(settings));
  const worker = await whenAvailable(
    async () => open({ settings, warehouse, modelStore, own }),
    signal,
    monitor,
  );
  monitor.started(worker);
  await whenAvailable(() => transport.check(), signal, monitor);
  log.info('Started.');
  await runWorker(worker, transport, signal, { observer: monitor, breaker: new Breaker() });
}

/** A worker app's `main`: runs it on Kafka until SIGTERM or SIGINT, and finishes the batch in hand. */
export async function serveWorker(open: Open): Promise<void> {
  labelLogs({ worker: appName() });
  logProcessEvents();
  let monitor: Monitor | undefined = undefined;
  const signal = drainSignal(() => monitor?.hasJoined ?? false);
  // Commands share this package, and start sooner without prom-client.
  const { Monitor } = await import('./monitoring/monitor.js');
  monitor = new Monitor(appName());
  try {
    await owning((own) => serve(open, own, signal, monitor));
  } catch (error) {
    // A worker that is told to stop while it waits for a service has nothing in hand.
    if (!(signal.aborted && error instanceof Unavailable)) logFatal(error);
  }
  if (!process.exitCode) log.info('Stopped.');
}
