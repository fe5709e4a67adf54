import { pipeline } from 'node:stream/promises';
import { program } from 'commander';
import { csvLine, HEADER, simulate } from './simulation.js';

const [learners = 0, attempts = 0, seed = 1] = program
  .description('Prints synthetic attempts as CSV, in time order.')
  .arguments('<learners> <attempts-each> [seed]')
  .parse()
  .args.map(Number);

await pipeline(function* () {
  let text = HEADER;
  for (const attempt of simulate({ learners, attempts, seed })) {
    if ((text += csvLine(attempt)).length < 65_536) continue;
    yield text;
    text = '';
  }
  yield text;
}, process.stdout);
