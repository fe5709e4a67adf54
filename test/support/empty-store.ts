import { cpSync, existsSync } from 'node:fs';

/** Creating the tables takes two seconds, so a command that would do that gets a copy of an empty store. `cli` never does. */
export function startFromEmptyStore(args) {
  const data = args.includes('--data') && args[args.indexOf('--data') + 1];
  const creates =
    /^(?:run|train|knowledge|catalogue|keywords|weights)$/.test(args[0]) && !args.includes('--no-activate');
  if (process.env.EMPTY_STORE && data && creates && !existsSync(data))
    cpSync(process.env.EMPTY_STORE, data, { recursive: true, verbatimSymlinks: true });
}
