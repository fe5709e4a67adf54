import { readSettings, shutdownSignal, untilAborted } from '@coursepulse/core';
import { owning } from '@coursepulse/pipeline';
import { type ServeOptions, startServer } from '@coursepulse/server';
import { note, print } from '../output.js';

export default function serve(options: ServeOptions): Promise<void> {
  const [signal, settings] = [shutdownSignal(), readSettings()];
  return owning(async (own) => {
    await print([await startServer(options, settings, own)]);
    note(
      `Serving ${options.data}: the dashboard and read-only SQL at that address, and POST /ingest/reviews. Ctrl+C stops it.`,
    );
    await untilAborted(signal);
  });
}
