import type { Command } from 'commander';
import { lazy } from '../lazy.js';
import { wholeNumber, withStore } from '../options.js';

export function addDoctor(cli: Command): void {
  withStore(cli.command('doctor'))
    .description('check the settings, this machine and every service, and say what to fix')
    .option('--json', 'print the findings as one JSON object')
    .option('--timeout <seconds>', 'how long to wait for each check of a service', wholeNumber(1, 600), 10)
    .action(lazy(() => import('../commands/doctor.js')));
}
