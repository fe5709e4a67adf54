import { type Course, UserError } from '@coursepulse/core';
import { checkChoices, importRecords, SHAPES } from '@coursepulse/importers';
import { type Dated, Histories } from '@coursepulse/tracing/training';
import { coursesWithAttempts, learnerPages, storedAttempts, type Warehouse } from '@coursepulse/warehouse';
import { LeftOut, withNotes } from './left-out.js';
import type { TableOptions } from './options.js';
import { courseName } from './output.js';

/** The attempts that one model is trained or scored on. */
export interface Group {
  name: string;
  courses: Course[];
  histories: Histories;
}

export interface Selection {
  course?: string[];
  /** An organisation's courses make one group. */
  catalogue?: boolean;
}

class Groups {
  private readonly groups = new Map<string, Omit<Group, 'name'>>();
  private readonly byCourse = new Map<string, Histories>();

  constructor(private readonly selection: Selection) {}

  wants({ course_id }: Course): boolean {
    return this.selection.course?.includes(course_id) ?? true;
  }

  add({ org_id, course_id }: Course, learner: string, attempt: Dated): void {
    const course = JSON.stringify([org_id, course_id]);
    if (!this.byCourse.has(course)) {
      const key = this.selection.catalogue ? org_id : course;
      const group = this.groups.get(key) ?? { courses: [], histories: new Histories() };
      group.courses.push({ org_id, course_id });
      this.groups.set(key, group);
      this.byCourse.set(course, group.histories);
    }
    this.byCourse.get(course)!.add(course_id, learner, attempt);
  }

  all(otherwise: string): Group[] {
    const groups = [...this.groups.values()].map((group) => ({
      ...group,
      name: group.courses.map(courseName).join(', '),
    }));
    const found = groups.flatMap(({ courses }) => courses.map(({ course_id }) => course_id));
    const missing = this.selection.course?.find((name) => !found.includes(name));
    if (missing !== undefined) throw new UserError(`There are no attempts in the course ${missing}.`);
    if (groups.length === 0) throw new UserError(otherwise);
    return groups;
  }
}

export async function groupsInFile(file: string, options: TableOptions & Selection): Promise<Group[]> {
  const [noted, skipped] = withNotes(options);
  const { names, batches } = await importRecords('attempt', file, noted);
  checkChoices(options, SHAPES.attempt.fields, [names]);
  const [groups, leftOut] = [new Groups(options), new LeftOut()];
  for await (const rows of batches) {
    for (const row of rows) {
      if ('fault' in row) leftOut.add(row.line, row.fault);
      else if (row.record.deleted) leftOut.add(row.line, 'it is a deletion');
      else {
        const {
          org_id = '',
          course_id = '',
          learner_id = '',
          exercise_id = '',
          skills = [],
          correct = 0,
          attempted_at = null,
          sequence = null,
        } = row.record;
        const course = { org_id, course_id };
        if (groups.wants(course))
          groups.add(course, learner_id, { exercise_id, skills, correct, attempted_at, sequence });
      }
    }
  }
  skipped.report();
  leftOut.report();
  return groups.all('No row was usable.');
}

export async function groupsInStore(warehouse: Warehouse, selection: Selection): Promise<Group[]> {
  const groups = new Groups(selection);
  for (const course of (await coursesWithAttempts(warehouse)).filter((each) => groups.wants(each))) {
    for (const subjects of await learnerPages(warehouse, course)) {
      for (const attempt of await storedAttempts(warehouse, course, subjects))
        groups.add(course, attempt.learner_id, {
          ...attempt,
          attempted_at: null,
          sequence: attempt.position,
        });
    }
  }
  return groups.all('The store holds no attempts. Name a file to train on, or `run` one first.');
}
