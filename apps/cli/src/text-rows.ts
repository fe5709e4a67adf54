import { BadRecord, UserError } from '@coursepulse/core';
import { checkChoices, inBatches, openTable, readLabel, readText, type Row } from '@coursepulse/importers';
import { cleanText, detectLanguage } from '@coursepulse/text';
import { withNotes } from './left-out.js';
import type { TableOptions } from './options.js';

/** A row's text as the pipeline would see it, and its other wanted columns. A bad row has no text. */
export interface TextRow {
  line: number;
  text: string;
  language: string;
  columns: Record<string, string>;
  error?: string;
}

function textRow(row: Row): TextRow {
  try {
    if ('fault' in row) throw new BadRecord(row.fault);
    const { text: raw, ...others } = row.values;
    if (raw === undefined) throw new BadRecord('text is missing');
    const text = cleanText(readText(raw, 'text') ?? '');
    const columns = Object.entries(others).map(
      ([name, value]) => [name, readLabel(value, name) ?? ''] as const,
    );
    return { line: row.line, text, language: detectLanguage(text), columns: Object.fromEntries(columns) };
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return { line: row.line, text: '', language: detectLanguage(''), columns: {}, error: error.message };
  }
}

/** Reads a file's `text` column and the others that are named, a block of rows at a time. */
export async function* readTextRows(
  path: string,
  {
    required = [],
    oneOf = [],
    optional = [],
  }: { required?: string[]; oneOf?: string[]; optional?: string[] },
  options: TableOptions,
): AsyncGenerator<TextRow[]> {
  const fields = ['text', ...required, ...oneOf, ...optional];
  const [noted, skipped] = withNotes(options);
  const { names, blocks } = await openTable(
    path,
    {
      fields,
      required: [...['text', ...required].map((field) => [field]), ...(oneOf.length > 0 ? [oneOf] : [])],
    },
    noted,
  );
  checkChoices(options, fields, [names]);
  for await (const rows of blocks) yield rows.map(textRow);
  skipped.report();
}

/** A forest is faster on thousands of texts at once. */
export function inLargeBlocks(blocks: AsyncIterable<TextRow[]>): AsyncIterable<TextRow[]> {
  return inBatches(blocks, 4_000, ({ text }) => text.length);
}

/** Training holds its text in memory. */
const MAX_CHARACTERS = 100_000_000;

export function withinLimit(file: string): (text: string) => string {
  let characters = 0;
  return (text) => {
    if ((characters += text.length) <= MAX_CHARACTERS) return text;
    throw new UserError(`${file} holds more than the limit of 100 million characters of training text.`);
  };
}
