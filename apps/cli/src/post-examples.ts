import { BadRecord, UserError } from '@coursepulse/core';
import { DIMENSIONS } from '@coursepulse/curation/names';
import { type Placed, termsOf, truthOf } from '@coursepulse/curation/training';
import { LeftOut } from './left-out.js';
import type { TableOptions } from './options.js';
import { readTextRows, type TextRow, withinLimit } from './text-rows.js';

export type PostExample = Placed & TextRow;

/** A file's labelled posts, in any language. */
export async function readPostExamples(file: string, options: TableOptions): Promise<PostExample[]> {
  const examples: PostExample[] = [];
  const [leftOut, counted] = [new LeftOut(), withinLimit(file)];
  const wanted = { oneOf: DIMENSIONS, optional: ['org_id', 'course_id', 'discipline', 'author_id'] };
  for await (const rows of readTextRows(file, wanted, options)) {
    for (const row of rows) {
      const { text, error, line, columns } = row;
      try {
        if (!text) throw new BadRecord(error ?? 'text is missing');
        const { course_id: course = '', discipline: domain = '', author_id: author } = columns;
        examples.push({
          ...row,
          truth: truthOf(columns),
          terms: termsOf(counted(text)),
          group: author || text,
          course,
          domain,
        });
      } catch (fault) {
        if (!(fault instanceof BadRecord)) throw fault;
        leftOut.add(line, fault.message);
      }
    }
  }
  leftOut.report();
  if (examples.length === 0) throw new UserError(`No row of ${file} was usable.`);
  return examples;
}
