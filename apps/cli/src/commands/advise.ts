import type { Course } from '@coursepulse/core';
import { scopeOf } from '@coursepulse/report';
import { type CourseOptions, withCourseViews } from '../course-scope.js';
import { courseName, note, plural, print } from '../output.js';

type Advice = Course & { rank: number; topic: string; negative_reviews: number; sentences: string[] };

function linesOf(advice: Advice): string[] {
  return [
    ...(advice.rank === 1 ? [courseName(advice)] : []),
    `  ${advice.rank}. ${advice.topic}: negative in ${plural(advice.negative_reviews, 'review')}`,
    ...advice.sentences.map((text) => `       ${JSON.stringify(text)}`),
  ];
}

export default async function advise(options: CourseOptions & { top: number }): Promise<void> {
  const rows = await withCourseViews(options, (query, course) => {
    const { where, params } = scopeOf(course);
    return query<Advice>(
      `SELECT * FROM course_advice WHERE rank <= {top:UInt32} AND ${where} ORDER BY org_id, course_id, rank`,
      { ...params, top: options.top },
    );
  });
  if (rows.length === 0) note('No review complains of anything in particular.');
  await print(rows.flatMap((row) => (options.json ? [JSON.stringify(row)] : linesOf(row))));
}
