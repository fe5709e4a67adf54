import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import progress from 'cli-progress';
import { UserError } from '@coursepulse/core';
import { KINDS } from '@coursepulse/events';
import { openFiles, Tally } from '@coursepulse/pipeline';
import type { Outgoing } from '@coursepulse/stream';
import { noteCauses } from './left-out.js';
import type { InputOptions } from './options.js';
import { note, plural } from './output.js';

const LARGE_INPUT_BYTES = 200_000_000;

/** Feeds the named files to `work`, with a progress bar on a terminal. Returns what became of their rows. */
export async function feedInputs(
  options: InputOptions,
  work: (batches: AsyncIterable<Outgoing[]>, tally: Tally) => Promise<void>,
): Promise<Tally> {
  const inputs = KINDS.flatMap((kind) => (options[`${kind}s`] ?? []).map((path) => ({ kind, path })));
  if (inputs.length === 0)
    throw new UserError('Name a file with --reviews, --tweets, --posts or --attempts.');

  const tally = new Tally();
  let bytesRead = 0;
  const batches = await openFiles(inputs, {
    ...options,
    attributes: options.attribute,
    onBytes: (count) => (bytesRead += count),
    onSkip: tally.skip,
    onMapping: ({ text }, path) => note(`${path}: ${text}`),
  });
  const bytes = inputs.reduce((sum, { path }) => sum + (path === '-' ? 0 : statSync(path).size), 0);

  // V8 lets the heap grow to four times what is live. Over a long run, memory matters more than the time that saves.
  if (bytes > LARGE_INPUT_BYTES) setFlagsFromString('--heap-growing-percent=60');

  const bar = new progress.SingleBar(
    {
      format:
        bytes > 0
          ? '{bar} {percentage}%  {rows} rows  {duration_formatted}'
          : '{rows} rows  {duration_formatted}',
      clearOnComplete: true,
      linewrap: true,
    },
    progress.Presets.shades_classic,
  );
  bar.start(1, 0, { rows: 0 });
  // Reading runs ahead of the workers, so the share of bytes is scaled by the share of rows that are done.
  const timer = setInterval(
    () =>
      bar.update((bytesRead / (bytes || Infinity)) * (tally.settled / (tally.read || 1)), {
        rows: tally.settled,
      }),
    200,
  );
  try {
    await work(batches, tally);
  } finally {
    clearInterval(timer);
    bar.stop();
  }
  return tally;
}

/** Says why rows were skipped or rejected, and fails if the input does not count as handled. */
export function conclude(tally: Tally, { strict }: InputOptions): void {
  noteCauses('Skipped', tally.skipReasons);
  noteCauses('Rejected', tally.reasons);
  if (tally.settled !== tally.read)
    throw new Error(`${tally.read - tally.settled} rows are not accounted for.`);
  if (tally.read === 0) throw new UserError('The input has no rows.');
  if (tally.stored + tally.duplicate === 0) {
    const flags = [...tally.otherKinds].map((kind) => `--${kind}s`).join(' or ');
    if (flags) throw new UserError(`No row was usable. Pass the file with ${flags}.`);
    if (tally.rejected > 0) throw new UserError('No row was usable.');
    // A day's log with no answers in it is no failure.
    note('Every row was skipped, so nothing was stored.');
  }
  if (strict && tally.rejected > 0)
    throw new UserError(`--strict is set, and ${plural(tally.rejected, 'row')} could not be used.`);
}
