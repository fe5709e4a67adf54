import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { Argument, program } from 'commander';
import { stopBroker } from './cluster.js';
import { Data } from './data.js';
import { nodePackages, topicPeer } from './install.js';
import { bert, sentiment, topics } from './labelling.js';
import { limits } from './limits.js';
import { pipeline } from './pipeline.js';
import { scaling } from './scaling.js';
import { json, markdown, type Table } from './table.js';
import { tracing } from './tracing.js';
import { Trained, training } from './training.js';

const ROWS: Record<string, (data: Data, trained: Trained) => Promise<Table | Table[]>> = {
  topics,
  bert,
  sentiment,
  tracing,
  training,
  limits,
  // Latency is taken at half of the peak that the same workers have just reached.
  kafka: (data, trained) => pipeline(data, trained, true, wanted.includes('latency')),
  latency: async (data, trained) => (wanted.includes('kafka') ? [] : pipeline(data, trained, false, true)),
  scaling,
};

const [folder = '', ...named] = program
  .description(
    'Times coursepulse and its peers in turn, on the same cores and the same input, and prints Markdown.',
  )
  .argument('<folder>', 'the data sets, laid out as in models/README.md')
  .addArgument(new Argument('[row...]', 'what to time (default: everything)').choices(Object.keys(ROWS)))
  .option('--json', 'print JSON instead')
  .option(
    '--prepare',
    'only install the peers and fit their topic heads, which is otherwise done on first use',
  )
  .parse().args;
const options = program.opts<{ json?: boolean; prepare?: boolean }>();
const wanted = Object.keys(ROWS).filter((name) => named.length === 0 || named.includes(name));
const data = new Data(folder);

if (options.prepare) {
  await nodePackages();
  for (const engine of ['onnx', 'bert'] as const) await topicPeer(data, engine);
} else {
  const machine = `${availableParallelism()} cores of ${cpus()[0]!.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}; load ${loadavg()[0]!.toFixed(1)} at the start.`;
  if (!options.json) console.log(`${machine}\n`);
  const [trained, tables] = [new Trained(data), [] as Table[]];
  try {
    for (const name of wanted) {
      console.error(`Timing ${name}, ${Math.round(process.uptime())} s in.`);
      // One row's failure should not cost the minutes that the others took.
      const results = await ROWS[name]!(data, trained).catch((error: unknown) => {
        console.error(error);
        process.exitCode = 1;
        return [];
      });
      for (const table of [results].flat()) {
        tables.push(table);
        if (!options.json) console.log(markdown(table));
      }
    }
  } finally {
    await stopBroker();
  }
  if (options.json) console.log(json({ machine, tables }));
}
