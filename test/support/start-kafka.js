import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { tsImport } from 'tsx/esm/api';

export default async function startKafka() {
  if (process.env.KAFKA_BROKERS) return;
  const { startBroker } = await tsImport('../../infra/kafka/broker.ts', import.meta.url);
  const folder = mkdtempSync(join(tmpdir(), 'coursepulse-kafka-'));
  const broker = await startBroker(folder);
  globalThis.localKafka = { broker, folder };
  process.env.KAFKA_BROKERS = broker.address;
}
