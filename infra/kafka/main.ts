import { resolve } from 'node:path';
import { program } from 'commander';
import { bundledPath, reportFailure, shutdownSignal, untilAborted, UserError } from '@coursepulse/core';
import { startBroker } from './broker.js';

const { port, data } = program
  .name('npm run kafka --')
  .description('Runs one Apache Kafka broker on 127.0.0.1, for development.')
  .option('--port <number>', 'port', '9092')
  .option('--data <dir>', "folder for the broker's topics and log", bundledPath('.cache', 'kafka'))
  .parse()
  .opts<{ port: string; data: string }>();

try {
  if (!/^\d+$/.test(port)) throw new UserError('--port must be a number.');
  const signal = shutdownSignal();
  const broker = await startBroker(resolve(data), Number(port));
  console.log(`KAFKA_BROKERS=${broker.address}`);
  console.error(`Kafka is ready, with its data in ${data}. Ctrl+C stops it.`);
  await Promise.race([untilAborted(signal), broker.ended]);
  await broker.stop();
  if (!signal.aborted) throw new UserError(`Kafka stopped. See broker.log in ${data}.`);
} catch (error) {
  reportFailure(error);
  process.exitCode = 1;
}
