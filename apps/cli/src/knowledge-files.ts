import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BadRecord, UserError } from '@coursepulse/core';
import { type Entry, passagesOf } from '@coursepulse/curation';
import { checkChoices, openTable, readText, type Row } from '@coursepulse/importers';
import type { TableOptions } from './options.js';

const [MAX_ENTRIES, MAX_BYTES] = [10_000, 20_000_000];
const DOCUMENT = /\.(?:md|markdown|mdx|txt)$/i;
const FAQ = { fields: ['question', 'answer', 'url'], required: [['question'], ['answer']] };

function faqEntry(row: Row, name: string): Entry {
  if ('fault' in row) throw new BadRecord(row.fault);
  const [title, text, url] = FAQ.fields.map((field) => readText(row.values[field] ?? null, field)?.trim());
  if (!title || !text) throw new BadRecord('question or answer is missing');
  return { kind: 'faq', title, text, location: url || `${name}:${row.line}` };
}

async function readFaq(path: string, options: TableOptions): Promise<Entry[]> {
  const { names, blocks } = await openTable(path, FAQ, options);
  checkChoices(options, FAQ.fields, [names]);
  const entries: Entry[] = [];
  for await (const rows of blocks) {
    for (const row of rows) {
      try {
        entries.push(faqEntry(row, basename(path)));
      } catch (error) {
        throw error instanceof BadRecord
          ? new UserError(`${path}, line ${row.line}: ${error.message}.`)
          : error;
      }
    }
  }
  return entries;
}

function readDocument(path: string, name: string, { encoding = 'utf-8' }: TableOptions): Entry[] {
  const bytes = readFileSync(path);
  try {
    return passagesOf(new TextDecoder(encoding, { fatal: true }).decode(bytes), name);
  } catch {
    throw new UserError(`${path} cannot be read as ${encoding}. Name its encoding with --encoding.`);
  }
}

/** Each file, with the name that a reply cites it by. A folder gives its documents and none of its tables, which may be grades. */
function filesAt(path: string): [path: string, name: string][] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new UserError(`There is no file or folder ${path}.`);
  if (!found.isDirectory()) return [[path, basename(path)]];
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => DOCUMENT.test(name) && !/(?:^|\/)(?:\.|node_modules\/)/.test(name))
    .sort()
    .map((name): [string, string] => [join(path, name), name])
    .filter(([file]) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** All the entries, or an error: a knowledge base is never loaded in part. */
export async function readKnowledge(paths: readonly string[], options: TableOptions): Promise<Entry[]> {
  let [entries, bytes]: [Entry[], number] = [[], 0];
  for (const path of paths) {
    const before = entries.length;
    for (const [file, name] of filesAt(path)) {
      if ((bytes += statSync(file).size) > MAX_BYTES)
        throw new UserError('The files hold more than the limit of 20 MB.');
      entries = entries.concat(
        DOCUMENT.test(file) ? readDocument(file, name, options) : await readFaq(file, options),
      );
      if (entries.length > MAX_ENTRIES)
        throw new UserError(`The files hold more than the limit of ${MAX_ENTRIES} passages.`);
    }
    if (entries.length === before)
      throw new UserError(
        `${path} holds no Markdown text or FAQ rows. Name a table itself, and not its folder.`,
      );
  }
  return entries;
}
