import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, register } from 'prom-client';
import { log } from '@coursepulse/core';
import type { Handled, Lag, Observer, Outgoing, Worker } from '@coursepulse/stream';

const WARNING_PAUSE_MS = 60_000;

function byTopic(name: string, help: string): Counter<'topic'> {
  return new Counter({ name: `coursepulse_${name}_total`, help, labelNames: ['topic'] });
}

function count(counter: Counter<'topic'>, records: readonly { topic: string }[]): void {
  const counts = new Map<string, number>();
  for (const { topic } of records) counts.set(topic, (counts.get(topic) ?? 0) + 1);
  for (const [topic, number] of counts) counter.inc({ topic }, number);
}

/** Keeps one worker's metrics, on prom-client's default registry, and what its probes need. */
export class Monitor implements Observer {
  private readonly recordsIn = byTopic('records_in', 'Records handled, rejected ones included.');
  private readonly recordsOut = byTopic('records_out', 'Records published, dead letters included.');
  private readonly rejections = byTopic('rejections', 'Dead letters, by the topic that they came from.');
  private readonly retries = new Counter({
    name: 'coursepulse_retries_total',
    help: 'Failures that were waited out.',
  });
  private readonly batchSeconds = new Histogram({
    name: 'coursepulse_batch_seconds',
    help: 'Time to process and publish a batch, retries included.',
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300],
  });
  private readonly batchSize = new Histogram({
    name: 'coursepulse_batch_size',
    help: 'Records in a batch.',
    buckets: exponentialBuckets(1, 4, 9),
  });
  private readonly progress = new Gauge({
    name: 'coursepulse_last_progress_timestamp_seconds',
    help: 'When a batch was last finished, or a poll last found nothing to do.',
  });
  private readonly lag: Gauge<'topic' | 'partition'> = new Gauge({
    name: 'coursepulse_consumer_lag',
    help: 'Offsets between the last commit and the end of each partition that this process holds.',
    labelNames: ['topic', 'partition'],
    collect: () => {
      this.lag.reset();
      for (const { records, ...labels } of this.lags?.() ?? []) this.lag.set(labels, records);
    },
  });

  /** Whether it has ever been given partitions. */
  hasJoined = false;
  private lags?: () => Lag[];
  private movedAt = performance.now();
  private warnedAt = -Infinity;
  private unreported = 0;

  constructor(worker: string) {
    register.setDefaultLabels({ worker });
    collectDefaultMetrics();
    this.idle();
  }

  /** Whether the worker holds its share of the partitions, which may be none. */
  get joined(): boolean {
    return this.lags !== undefined;
  }

  get secondsSinceMoved(): number {
    return (performance.now() - this.movedAt) / 1000;
  }

  /** A series that starts at zero shows its first increase. */
  started({ inputs }: Worker): void {
    for (const topic of inputs)
      for (const counter of [this.recordsIn, this.rejections]) counter.inc({ topic }, 0);
  }

  handled({ batch: { deliveries, undecodable }, rejections, seconds }: Handled): void {
    count(this.recordsIn, deliveries);
    count(
      this.recordsIn,
      undecodable.map(({ of }) => of),
    );
    count(
      this.rejections,
      rejections.map(({ of }) => of),
    );
    this.batchSize.observe(deliveries.length + undecodable.length);
    this.batchSeconds.observe(seconds);
    this.idle();

    const last = rejections.at(-1);
    this.unreported += rejections.length;
    if (!last || this.movedAt - this.warnedAt < WARNING_PAUSE_MS) return;
    const fields = { rejected: this.unreported, topic: last.of.topic, position: last.of.position };
    log.warn(fields, 'Records have become dead letters.');
    [this.warnedAt, this.unreported] = [this.movedAt, 0];
  }

  published(records: readonly Outgoing[]): void {
    count(this.recordsOut, records);
    this.movedAt = performance.now();
  }

  idle(): void {
    this.progress.setToCurrentTime();
    this.movedAt = performance.now();
  }

  retrying(): void {
    this.retries.inc();
    this.movedAt = performance.now();
  }

  assigned(lags: (() => Lag[]) | undefined): void {
    this.lags = lags;
    this.hasJoined = true;
  }
}
