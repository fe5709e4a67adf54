import { Option, program } from 'commander';
import { log } from '@coursepulse/core';
import { killedRuns } from './embedded-fault.js';
import { Rig } from './rig.js';
import { brokerLoss, brokerRestart, clickhouseAway } from './service-faults.js';
import { BEFORE_WRITING, earlyCommit, kills, scaling, zombies } from './worker-faults.js';
import { WORKERS } from './workers.js';

const atRandom = (rig) =>
  Object.fromEntries(WORKERS.map((name) => [name, { steps: Math.floor(5 * rig.random()) }]));
const STOPS = ['SIGKILL', 'SIGTERM'];

/** Each scenario has a rig of its own. The views are compared after each of its faults. */
const SCENARIOS = {
  kills: { faults: [24, 26].map((count) => (rig) => kills(rig, count)) },
  scaling: { faults: [(rig) => scaling(rig)], sessionMs: 15_000 },
  zombies: { faults: [(rig) => zombies(rig, BEFORE_WRITING), (rig) => zombies(rig, atRandom(rig))] },
  'broker-restart': { faults: STOPS.map((signal) => (rig) => brokerRestart(rig, signal)) },
  'broker-loss': { brokers: 3, faults: [0, 1, 2].map((i) => (rig) => brokerLoss(rig, i, STOPS[i % 2])) },
  clickhouse: { faults: [(rig) => clickhouseAway(rig, 60, 60_000)], learners: 5_000 },
  'early-commit': {
    faults: [(rig) => earlyCommit(rig, WORKERS[Math.floor(6 * rig.random())])],
    mustDiffer: true,
  },
  embedded: {},
};

const options = program
  .name('npm run faults --')
  .description('Injects faults on real brokers, and compares every view with an undisturbed run.')
  .option('--seed <number>', 'chooses the input and the moments', Number, 1)
  .addOption(new Option('--only <scenarios...>', 'run only these').choices(Object.keys(SCENARIOS)))
  .parse()
  .opts();

function report(name, passed, note, details = []) {
  console.log([`${passed ? 'ok    ' : 'FAILED'} ${name}: ${note}`, ...details].join('\n         '));
  if (!passed) process.exitCode = 1;
}

async function play(name, rig) {
  if (name === 'embedded') {
    const { killed, differences } = await killedRuns(options.seed, rig.folder, { trials: 6, kills: 2 });
    return report(name, killed > 0 && differences.length === 0, `${killed} runs were killed`, differences);
  }
  const { faults, mustDiffer = false, ...settings } = SCENARIOS[name];
  await rig.start(settings);
  await rig.feed();
  for (const fault of faults) {
    const note = await fault(rig);
    const { rows, differences } = await rig.compare();
    const outcome = `${differences.length} of ${Object.keys(rows).length} views differ after ${rig.input.records} records`;
    report(
      name,
      differences.length > 0 === mustDiffer,
      `${note}. ${outcome}.`,
      mustDiffer ? [] : differences,
    );
  }
}

log.level = 'silent';
console.log(`seed ${options.seed}`);
for (const name of options.only ?? Object.keys(SCENARIOS)) {
  const rig = new Rig(options.seed, SCENARIOS[name].learners);
  await rig.use(() => play(name, rig)).catch((error) => report(name, false, error.stack));
}
console.log(`${Math.round(process.uptime())} s`);
