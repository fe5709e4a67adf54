import { BadRecord, UserError } from '@coursepulse/core';
import { openTable, readLabel } from '@coursepulse/importers';
import { compare } from '@coursepulse/training';
import { classTable, figure, LabelPairs, showComparison } from '../comparison-report.js';
import { LeftOut } from '../left-out.js';
import type { ReportOptions, TableOptions } from '../options.js';
import { oneSpelling } from '../spellings.js';

export default async function evaluateAgreement(
  file: string,
  first: string,
  second: string,
  options: TableOptions & ReportOptions,
): Promise<void> {
  if (first.toLowerCase() === second.toLowerCase()) throw new UserError('Name two different columns.');
  const { blocks } = await openTable(
    file,
    { fields: [first, second], required: [[first], [second]] },
    options,
  );
  const spelt = oneSpelling();
  const pairs = new LabelPairs();
  const leftOut = new LeftOut();
  for await (const rows of blocks) {
    for (const row of rows) {
      try {
        if ('fault' in row) throw new BadRecord(row.fault);
        const [a, b] = [readLabel(row.values[first], first), readLabel(row.values[second], second)];
        if (!a || !b) throw new BadRecord(`${a ? second : first} is missing`);
        pairs.add(spelt(a), spelt(b));
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        leftOut.add(row.line, error.message);
      }
    }
  }
  leftOut.report();
  if (pairs.first.length === 0) throw new UserError('No row has both labels.');

  const result = compare(pairs.first, pairs.second);
  const lines = [
    `${result.rows} rows: ${(100 * result.accuracy).toFixed(1)}% agreement, Cohen's kappa ${figure(result.kappa)}`,
    `The table takes ${first} as the truth.`,
    ...classTable(result),
  ];
  await showComparison(result, { lines, more: {}, axes: { rows: first, columns: second } }, options);
}
