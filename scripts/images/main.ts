import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Argument, program } from 'commander';
import { WORKER_NAMES } from '@coursepulse/events';
import { assemble } from './assemble.js';

const APPS = [...WORKER_NAMES, 'cli'];

await program
  .name('npm run images --')
  .description('Puts the contents of each image in a folder of its own, and prints its size.')
  .argument('<folder>', 'where the folders go')
  .addArgument(new Argument('[app...]', 'which ones').choices(APPS).default(APPS, 'all'))
  .action(async (parent: string, apps: string[]) => {
    for (const app of apps) {
      const folder = join(resolve(process.env.INIT_CWD ?? '', parent), app);
      if (existsSync(folder)) program.error(`${folder} exists. Remove it, or choose another folder.`);
      console.log(`${app}\t${((await assemble(app, folder)) / 1e6).toFixed(0)} MB`);
    }
  })
  .parseAsync();
