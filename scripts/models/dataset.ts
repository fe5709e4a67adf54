import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import Papa from 'papaparse';
import { cleanText, detectLanguage, ENGLISH } from '@coursepulse/text';

export type DataRow = Record<string, string> & { text: string };

/** A CSV file's rows by its path under a folder, with `text` already cleaned and in English. */
export type Dataset = (path: string) => Promise<DataRow[]>;

export async function readCsv(path: string): Promise<Record<string, string>[]> {
  return Papa.parse<Record<string, string>>(await readFile(path, 'utf8'), { header: true, skipEmptyLines: true }).data;
}

export function datasetIn(folder: string): Dataset {
  return async (path) =>
    (await readCsv(join(folder, `${path}.csv`)))
      .map((row) => ({ ...row, text: cleanText(row.text ?? '') }))
      .filter(({ text }) => detectLanguage(text) === ENGLISH);
}
