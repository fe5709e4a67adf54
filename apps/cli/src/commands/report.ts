import { offlineReport } from '@coursepulse/report';
import { type CourseOptions, withCourseViews } from '../course-scope.js';
import { note, print } from '../output.js';
import { writeResult } from '../write-file.js';

export default async function report(options: CourseOptions & { out: string }): Promise<void> {
  await writeResult(options.out, await withCourseViews(options, offlineReport));
  await print([options.out]);
  note("The report holds learners' words and ids. Share it as you would the data.");
}
