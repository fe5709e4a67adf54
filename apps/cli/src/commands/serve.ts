import { Command } from 'commander';
import { readSettings, shutdownSignal, untilAborted, UserError } from '@coursepulse/core';
import { owning } from '@coursepulse/pipeline';
import { type ServeOptions, startServer } from '@coursepulse/server';
import { type InputOptions, withReading } from '../options.js';
import { note, print } from '../output.js';

const importOptions: ServeOptions['importOptions'] = (params) => {
  const command = withReading(new Command().helpOption(false)).configureOutput({
    outputError: (message) => {
      throw new UserError(`The query parameters are read as options, and gave this ${message.trim()}`);
    },
  });
  const options = command
    .parse(
      [...params].map(([name, value]) => `--${name}=${value}`),
      { from: 'user' },
    )
    .opts<InputOptions>();
  return { ...options, attributes: options.attribute };
};

export default function serve(options: Omit<ServeOptions, 'importOptions'>): Promise<void> {
  const [signal, settings] = [shutdownSignal(), readSettings()];
  return owning(async (own) => {
    await print([await startServer({ ...options, importOptions }, settings, own)]);
    note(
      `Serving ${options.data}: the dashboard and read-only SQL at that address, and POST /ingest/reviews. Ctrl+C stops it.`,
    );
    await untilAborted(signal);
  });
}
