import { basename } from 'node:path';
import { BadRecord } from '@coursepulse/core';
import { creditOf, NO_GRADE } from '../events/event.js';
import { quoted } from '../explain.js';
import type { Reading } from '../rows.js';
import { readTime, toNumber } from '../values.js';
import { distinctIds, type Tutor, type TutorHeader } from './tutor.js';

/** "Q. 3 /2.00": the question's number and its maximum mark. */
const QUESTION = /^\s*Q\.? ?(\d+) ?\/ ?(\d+(?:[.,]\d+)?)\s*$/i;
/** Moodle names the download "COURSE-Quiz name-grades.csv". Nothing inside it says which quiz it is. */
const DOWNLOAD = /^(.+)-grades\b/i;
const UNFINISHED = /^(?:in ?progress|overdue|never submitted|abandoned|not started)/i;
const UNMARKED = /^(?:-|requires grading|not yet graded|not answered)$/i;

/** The grades report of a quiz. Each row is one sitting, and holds an attempt for each question. */
export function moodleGrades(header: TutorHeader, path: string): Tutor | undefined {
  const questions = header.names.flatMap((name, index) => {
    const [, number, best] = QUESTION.exec(name) ?? [];
    return number && best ? [{ number, best: toNumber(best), mark: header.cellAt([index]) }] : [];
  });
  questions.sort((a, b) => Number(a.number) - Number(b.number));
  const people = ['Email address', 'ID number', 'Username', 'Surname', 'Last name'];
  if (questions.length === 0 || !(header.has(...people) || header.isChosen('learner_id'))) return undefined;

  const { quiz = DOWNLOAD.exec(basename(path))?.[1], dateOrder } = header.options;
  const id = header.field('learner_id', 'Email address', 'ID number');
  const [username, given, family] = [
    header.cell('Username'),
    header.cell('First name'),
    header.cell('Surname', 'Last name'),
  ];
  const [state, started] = [header.cell('State', 'Status'), header.cell('Started on', 'Started')];
  const completed = header.field('attempted_at', 'Completed');
  const distinct = distinctIds();

  function sitting(cells: readonly unknown[]): Reading[] {
    if (/^(?:overall|group) average/i.test(family(cells) ?? given(cells) ?? ''))
      return [{ skip: 'it is a row of averages' }];
    if (UNFINISHED.test(state(cells) ?? '')) return [{ skip: 'the quiz was not finished' }];
    const name = username(cells) ?? [given(cells) ?? [], family(cells) ?? []].flat().join(' ');
    const person = id(cells) ? { learner_id: id(cells) } : { learner_id: name, conceal: 'ids' };
    // The start names the sitting, so that a regraded answer replaces the earlier one.
    const start = readTime(started(cells), 'the start of the quiz', dateOrder);
    const attempt_id = distinct(start ? new Date(start).toISOString() : 'sitting', person.learner_id);

    return questions.map(({ number, best, mark }) => {
      const text = mark(cells);
      if (!text || UNMARKED.test(text) || best === 0) return NO_GRADE;
      const values = {
        ...person,
        attempt_id,
        exercise_id: `${quiz ? `${quiz} / ` : ''}Q${number}`,
        correct: creditOf(toNumber(text), best) ?? text,
        attempted_at: completed(cells) ?? started(cells),
        sequence: number,
      };
      return { values };
    });
  }
  return {
    description:
      `Moodle quiz grades: an attempt for each of ${questions.length} questions, learner_id from the e-mail ` +
      `address, ID number or name. ${quiz ? `The quiz is ${quoted(quiz)}` : 'The quiz has no name'}; ` +
      '--quiz NAME names it, to keep its questions apart from those of others.',
    read(cells) {
      try {
        return sitting(cells);
      } catch (error) {
        if (error instanceof BadRecord) return [{ fault: error.message, kept: '' }];
        throw error;
      }
    },
  };
}
