import { cpus } from 'node:os';
import { type Kind, KINDS, WORKER_NAMES, type WorkerName } from '@coursepulse/events';
import type { Cost } from './measure.js';

/** For each kind, the cost of a file and that of a single event, which is almost all start-up. */
export type Costs = Record<Kind, { file: Cost; single: Cost }>;

/** These are the assumptions that docs/sizing.md states. */
const MIX: Record<Kind, number> = { review: 0.01, tweet: 0.02, post: 0.02, attempt: 0.95 };
const EVENTS_A_DAY = { '1 million': 1e6, '10 million': 1e7, '100 million': 1e8, '1 billion': 1e9 };
const [PEAK, REPLICAS, KAFKA_DAYS, LEAST_PARTITIONS] = [3, 3, 7, 6];

const figure = (value: number): string =>
  Number(value.toPrecision(2)).toLocaleString('en', { maximumFractionDigits: 4 });
const size = (bytes: number): string =>
  bytes < 1e12 ? `${figure(bytes / 1e9)} GB` : `${figure(bytes / 1e12)} TB`;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}

export function tablesOf(costs: Costs): string {
  type Part = (cost: Cost) => number | undefined;
  const each = (kind: Kind, part: Part): number => {
    const { file, single } = costs[kind];
    return Math.max(0, (part(file) ?? 0) - (part(single) ?? 0)) / (file.events - single.events);
  };
  const mixed = (part: Part): number => KINDS.reduce((sum, kind) => sum + MIX[kind] * each(kind, part), 0);
  const measured = (part: Part, scale = 1): string[] =>
    KINDS.map((kind) => (part(costs[kind].file) === undefined ? '' : figure(scale * each(kind, part))));
  const peak = (name: WorkerName): number =>
    Math.max(...KINDS.map((kind) => costs[kind].file.memory[name] ?? 0));

  const perEvent = table(
    ['for each event', ...KINDS.map((kind) => `${kind}s`), 'peak memory'],
    [
      ['events measured', ...KINDS.map((kind) => costs[kind].file.events.toLocaleString('en')), ''],
      ...WORKER_NAMES.map((name) => [
        `\`${name}\`, CPU ms`,
        ...measured(({ cpu }) => cpu[name], 1000),
        size(peak(name)),
      ]),
      ['ClickHouse, CPU ms', ...measured(({ cpu }) => cpu.ClickHouse, 1000), ''],
      ['Kafka, bytes in all topics, one replica', ...measured((cost) => cost.kafkaBytes), ''],
      ['ClickHouse, bytes on disk, one replica', ...measured((cost) => cost.tableBytes), ''],
    ],
  );

  const row = (name: string, cell: (events: number) => number | string): string[] => [
    name,
    ...Object.values(EVENTS_A_DAY).map((events) => String(cell(events))),
  ];
  const cores = (name: keyof Cost['cpu'], events: number): number =>
    Math.max(1, Math.ceil(((PEAK * events) / 86_400) * mixed(({ cpu }) => cpu[name])));
  const perWorker = (events: number): number[] => WORKER_NAMES.map((name) => cores(name, events));
  const perDay = table(
    ['events a day', ...Object.keys(EVENTS_A_DAY)],
    [
      row('events a second at the peak', (events) => figure((PEAK * events) / 86_400)),
      ...WORKER_NAMES.map((name) => row(`copies of \`${name}\``, (events) => cores(name, events))),
      row('memory of all workers', (events) =>
        size(WORKER_NAMES.reduce((sum, name) => sum + cores(name, events) * peak(name), 0)),
      ),
      row('`KAFKA_PARTITIONS`, at least', (events) => Math.max(LEAST_PARTITIONS, ...perWorker(events))),
      row(`Kafka's disks: ${KAFKA_DAYS} days, ${REPLICAS} replicas`, (events) =>
        size(events * KAFKA_DAYS * REPLICAS * mixed((cost) => cost.kafkaBytes)),
      ),
      row('ClickHouse cores for the workers', (events) => cores('ClickHouse', events)),
      row("ClickHouse's disk: a year, one replica", (events) =>
        size(events * 365 * mixed((cost) => cost.tableBytes)),
      ),
    ],
  );
  const machine = `Measured on ${cpus().length} cores of ${cpus()[0]!.model.trim()}, with Node ${process.versions.node}:`;
  return [machine, perEvent, 'Worked out from that, and not run:', perDay].join('\n\n');
}
