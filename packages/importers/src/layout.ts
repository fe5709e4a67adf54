import { type Columns, indexesOf, isUsable, locateColumns, type Shape } from './columns.js';
import { describeColumns } from './explain.js';
import { pickValues } from './pick.js';
import type { Mapping, Reading, ReadOptions } from './rows.js';
import { assistments } from './tutors/assistments.js';
import { dataShop } from './tutors/datashop.js';
import { moodleGrades } from './tutors/moodle.js';
import { type Tutor, TutorHeader } from './tutors/tutor.js';

/** What is being read, and how. */
export interface Job {
  path: string;
  shape: Shape;
  options: ReadOptions;
}

/** How the rows below one header are read, whatever kind of file holds them. */
export interface Layout extends Pick<Tutor, 'regroup'> {
  names: string[];
  mapping: Mapping;
  /** The columns that `read` looks at. */
  used: number[];
  /** Rows hold names, or columns that are not to be stored. */
  partial: boolean;
  read: (cells: readonly unknown[]) => Reading[];
}

export function plainLayout(names: string[], columns: Columns, { shape, options }: Job): Layout {
  const used = indexesOf(columns);
  const partial = names.some((name, i) => name.trim() && !used.includes(i));
  const { exact } = columns;
  return {
    names,
    mapping: describeColumns(names, columns, shape, options),
    used,
    partial: partial || columns.conceal?.('name') !== undefined,
    read: (cells) => [{ values: pickValues(columns, cells), partial, exact }],
  };
}

function tutorLayout(names: string[], { path, shape, options }: Job): Layout | undefined {
  for (const recognise of shape.kind === 'attempt' ? [assistments, dataShop, moodleGrades] : []) {
    const header = new TutorHeader(names, options);
    const tutor = recognise(header, path);
    if (!tutor) continue;
    // A course column, say, that the export lacks and the user has added.
    const added = locateColumns(names, shape, options, true);
    return {
      names,
      mapping: { text: tutor.description, obvious: false },
      used: [...new Set([...header.used, ...indexesOf(added)])],
      partial: true,
      regroup: tutor.regroup,
      read: (cells) =>
        tutor
          .read(cells)
          .map((reading) =>
            'values' in reading
              ? { values: { ...pickValues(added, cells), ...reading.values }, partial: true }
              : reading,
          ),
    };
  }
  return undefined;
}

/** The layout of a known export, or of a table with common column names. */
export function commonLayout(names: string[], job: Job): Layout | undefined {
  const columns = locateColumns(names, job.shape, job.options, false);
  return tutorLayout(names, job) ?? (isUsable(columns) ? plainLayout(names, columns, job) : undefined);
}
