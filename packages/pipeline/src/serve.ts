import {
  log,
  readSettings,
  reportFailure,
  type Settings,
  shutdownSignal,
  UserError,
} from '@coursepulse/core';
import { runWorker, whenAvailable, type Worker } from '@coursepulse/stream';
import { KafkaTransport } from '@coursepulse/stream/kafka';
import { requireMigrated, Warehouse } from '@coursepulse/warehouse';

export interface Resources {
  settings: Settings;
  /** Connects to ClickHouse, whose tables must be up to date. */
  warehouse: () => Promise<Warehouse>;
  /** Has something closed when the worker stops. */
  own: <T extends { close(): Promise<void> }>(resource: T) => T;
}

async function serve(open: (resources: Resources) => Worker | Promise<Worker>): Promise<void> {
  const settings = readSettings();
  const signal = shutdownSignal();
  const owned: { close(): Promise<void> }[] = [];
  const own: Resources['own'] = (resource) => (owned.push(resource), resource);

  let connection: Warehouse | undefined;
  async function warehouse(): Promise<Warehouse> {
    const url = settings.CLICKHOUSE_URL;
    if (!url)
      throw new UserError(
        'This worker needs CLICKHOUSE_URL. For a local server, run `coursepulse warehouse`.',
      );
    connection ??= own(await Warehouse.open({ url }));
    await requireMigrated(connection);
    return connection;
  }

  try {
    const transport = own(new KafkaTransport(settings));
    const worker = await whenAvailable(async () => open({ settings, warehouse, own }), signal);
    await whenAvailable(() => transport.check(), signal);
    log.info({ worker: worker.name }, 'Started.');
    await runWorker(worker, transport, signal);
    log.info({ worker: worker.name }, 'Stopped.');
  } finally {
    await Promise.all(owned.map((resource) => resource.close()));
  }
}

/** A worker app's `main`: runs it on Kafka until SIGTERM or SIGINT, and finishes the batch in hand. */
export async function serveWorker(open: (resources: Resources) => Worker | Promise<Worker>): Promise<void> {
  try {
    await serve(open);
  } catch (error) {
    reportFailure(error);
    process.exitCode = 1;
  }
}
