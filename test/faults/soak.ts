import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { program } from 'commander';
import { max, median, min, range, sum } from 'd3-array';
import { Rig } from './rig.js';
import { WORKERS } from './workers.js';

const ROUND = { texts: 3, attempts: 60 };
/** The tracer caches every learner that it meets, up to a limit far above this. With a fixed number, any growth is a leak. */
const LEARNERS = 2_000;
const SAMPLE_SECONDS = 5;
const PARTS = 6;
/** What a worker may gain from the third sixth of the run to the last. The first two are its warm-up. */
const ALLOWED_MB = { heap: 5, rss: 30 };
const MB = 2 ** 20;

const { minutes, seed } = program
  .name('npm run soak --')
  .description('Sends a steady load through every worker, and judges whether its memory stays flat.')
  .option('--minutes <number>', 'how long', Number, 30)
  .option('--seed <number>', 'chooses the input', Number, 1)
  .parse()
  .opts();

async function sample(worker) {
  worker.check();
  const metric = await worker.metrics();
  return {
    rss: metric('process_resident_memory_bytes')[0] / MB,
    heap: metric('nodejs_heap_size_used_bytes')[0] / MB,
    lag: sum(metric('coursepulse_consumer_lag')),
    records: sum(metric('coursepulse_records_in_total')),
  };
}

/** Garbage comes and goes, so the heap is judged by its floor in each part. */
function judge(name, samples) {
  const edge = (part) => Math.round((part * samples.length) / PARTS);
  const parts = range(PARTS).map((part) => samples.slice(edge(part), edge(part + 1)));
  const series = {
    heap: parts.map((part) => min(part, ({ heap }) => heap)),
    rss: parts.map((part) => median(part, ({ rss }) => rss)),
  };
  const flat = Object.entries(series).every(
    ([what, values]) => values.at(-1) - values[2] <= ALLOWED_MB[what],
  );
  const shown = (values) => values.map((value) => value.toFixed(0)).join(' ');
  console.log(
    `${flat ? 'flat' : 'GREW'} ${name}: RSS ${shown(series.rss)} MB; heap ${shown(series.heap)} MB; ` +
      `${samples.at(-1).records} records; lag at most ${max(samples, ({ lag }) => lag)}`,
  );
  if (!flat) process.exitCode = 1;
}

const rig = new Rig(seed, LEARNERS);
await rig.use(async () => {
  await rig.start({ sessionMs: 15_000 });
  const workers = WORKERS.map((name) => rig.worker(name));
  const samples = [];
  const began = performance.now();
  for (let second = 1; second <= 60 * minutes; second++) {
    await rig.feed(ROUND);
    for (const { path } of rig.unchecked.splice(0)) rmSync(path);
    if (second % SAMPLE_SECONDS === 0) samples.push(await Promise.all(workers.map(sample)));
    if (second % 60 === 0)
      console.error(
        `minute ${second / 60}, RSS/heap: ${samples
          .at(-1)
          .map(({ rss, heap }) => `${rss.toFixed(0)}/${heap.toFixed(0)}`)
          .join(' ')}`,
      );
    await setTimeout(Math.max(0, began + 1_000 * second - performance.now()));
  }
  console.log(
    `seed ${seed}: ${rig.input.records} records in ${((performance.now() - began) / 60_000).toFixed(1)} minutes`,
  );
  WORKERS.forEach((name, i) =>
    judge(
      name,
      samples.map((row) => row[i]),
    ),
  );
  await rig.drained();
});
