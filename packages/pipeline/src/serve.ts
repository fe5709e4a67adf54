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
import { requireMigrated, serverOf, Warehouse } from '@coursepulse/warehouse';
import { type Own, owning } from './owner.js';

export interface Resources {
  settings: Settings;
  /** Connects to ClickHouse, whose tables must be up to date. */
  warehouse: () => Promise<Warehouse>;
  /** Users' models are kept in ClickHouse. Without it there are only the bundled ones. */
  modelStore: () => Promise<Warehouse | undefined>;
  own: Own;
}

async function serve(open: (resources: Resources) => Worker | Promise<Worker>, own: Own): Promise<void> {
  const settings = readSettings();
  const signal = shutdownSignal();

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
  const worker = await whenAvailable(async () => open({ settings, warehouse, modelStore, own }), signal);
  await whenAvailable(() => transport.check(), signal);
  log.info({ worker: worker.name }, 'Started.');
  await runWorker(worker, transport, signal);
  log.info({ worker: worker.name }, 'Stopped.');
}

/** A worker app's `main`: runs it on Kafka until SIGTERM or SIGINT, and finishes the batch in hand. */
export async function serveWorker(open: (resources: Resources) => Worker | Promise<Worker>): Promise<void> {
  try {
    await owning((own) => serve(open, own));
  } catch (error) {
    reportFailure(error);
    process.exitCode = 1;
  }
}
