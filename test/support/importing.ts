import { importRecords } from '@coursepulse/importers';
import { scratch } from './scratch.js';

/** Imports content through a scratch file. */
export function importing() {
  const { file, path } = scratch();
  async function read(content, { kind = 'review', name, ...options } = {}) {
    const rows = [];
    for await (const batch of (await importRecords(kind, file(content, name), options)).batches)
      rows.push(...batch);
    return rows;
  }
  const records = async (...args) =>
    (await read(...args)).map(({ record, fault, line }) => record ?? `${line}: ${fault}`);
  /** Also gives what was skipped, and what was said about the mapping. */
  async function outcome(content, options = {}) {
    const [skipped, said] = [[], []];
    const found = await records(typeof content === 'string' ? content : JSON.stringify(content, null, 1), {
      ...options,
      onSkip: ({ skip }) => skipped.push(skip),
      onMapping: ({ text }) => said.push(text),
    });
    return { records: found, skipped, said: said.join('\n') };
  }
  return { file, path, read, records, outcome };
}
