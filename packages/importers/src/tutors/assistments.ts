import { BATCH_ROWS, inBatches } from '../batches.js';
import type { Collect, Row, Values } from '../rows.js';
import { Spill } from '../spill.js';
import type { Tutor, TutorHeader } from './tutor.js';

interface Held {
  line: number;
  values: Values & { skills: string[] };
}

const REPEAT = { skip: 'it repeats an attempt, whose skills it adds to' };

/**
 * The export has a row for each skill of an attempt, and is sorted by skill, so those rows lie far apart. All are
 * set aside on disk, and come back learner by learner, in the order of the attempts.
 */
async function* merged(
  blocks: AsyncIterable<Row[]>,
  collect: Collect,
  skillNames: Map<string, string>,
): AsyncGenerator<Row[]> {
  const held = new Spill<Held>(({ values }) => JSON.stringify([values.learner_id]));
  try {
    for await (const block of inBatches(blocks, BATCH_ROWS.attempt, ({ text }) => text.length)) {
      await held.add(
        block.flatMap((row) => ('values' in row ? [{ line: row.line, values: row.values } as Held] : [])),
      );
      yield block.filter((row) => 'fault' in row);
    }
    for await (const ofLearner of held.groups()) {
      const rows: Row[] = [];
      ofLearner.sort((a, b) => Number(a.values.sequence) - Number(b.values.sequence));
      const attempts = Map.groupBy(ofLearner, ({ line, values }) =>
        JSON.stringify([values.attempt_id ?? line, values.exercise_id]),
      );
      for (const parts of attempts.values()) {
        const ids = new Set(parts.flatMap(({ values }) => values.skills));
        const values = { ...parts[0]!.values, skills: [...ids].map((id) => skillNames.get(id) ?? id).sort() };
        for (const [i, { line }] of parts.entries())
          collect(rows, [i === 0 ? { values, partial: true } : REPEAT], line, '');
      }
      yield rows;
    }
  } finally {
    await held.close();
  }
}

/** The skill-builder export, with repeated rows or with each attempt's skills collapsed into one, as in `1_13`. */
export function assistments(header: TutorHeader): Tutor | undefined {
  const isExport =
    ['order_id', 'user_id', 'problem_id', 'correct'].every((name) => header.has(name)) &&
    header.has('skill_id', 'skill_name');
  if (!isExport) return undefined;
  const fields = Object.entries({
    attempt_id: 'order_id',
    sequence: 'order_id',
    learner_id: 'user_id',
    exercise_id: 'problem_id',
    correct: 'correct',
  }).map(([field, name]) => [field, header.field(field, name)] as const);
  const skillId = header.field('skills', 'skill_id');
  const skillName = header.isChosen('skills') ? skillId : header.cell('skill_name');
  const skillNames = new Map<string, string>();

  function skillsIn(cells: readonly unknown[]): string[] {
    const [id, name] = [skillId(cells), skillName(cells)];
    if (!id) return name ? [name] : [];
    if (/^\d+(?:_\d+)+$/.test(id)) return id.split('_');
    if (name && !skillNames.has(id)) skillNames.set(id, name);
    return [id];
  }
  return {
    description:
      'an ASSISTments export: attempt_id and sequence from order_id, learner_id from user_id, exercise_id from ' +
      'problem_id, skills from skill_name or else skill_id, correct. Rows with one order_id are one attempt.',
    read: (cells) => [
      {
        values: {
          ...Object.fromEntries(fields.map(([field, cell]) => [field, cell(cells)])),
          skills: skillsIn(cells),
        },
      },
    ],
    regroup: (blocks, collect) => merged(blocks, collect, skillNames),
  };
}
