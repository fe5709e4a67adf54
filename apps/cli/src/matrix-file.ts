import { readFile, stat } from 'node:fs/promises';
import Papa from 'papaparse';
import { UserError } from '@coursepulse/core';

const MAX_BYTES = 100_000;

/** A CSV table with names along its top and down its side. Its corner may be empty, and a title may stand above it. */
export async function readMatrix(
  file: string,
): Promise<{ criterion: string; cells: Record<string, string | undefined> }[]> {
  const { size } = await stat(file).catch((error: unknown) => {
    throw new UserError(`Cannot read ${file}: ${(error as NodeJS.ErrnoException).code}.`);
  });
  if (size > MAX_BYTES) throw new UserError(`${file} is too large to be a matrix of judgements.`);
  const text = await readFile(file, 'utf8');
  if (text.includes('\0')) throw new UserError(`${file} is not UTF-8 text. Save it as CSV.`);
  const { data } = Papa.parse<string[]>(text, {
    skipEmptyLines: 'greedy',
    transform: (cell) => cell.trim().toLowerCase(),
  });
  const [[, ...names] = [], ...rows] = data.filter((cells) => cells.slice(1).some(Boolean));
  return rows.map(([criterion = '', ...cells]) => ({
    criterion,
    cells: Object.fromEntries(names.map((name, i) => [name, cells[i]] as const).filter(([name]) => name)),
  }));
}
