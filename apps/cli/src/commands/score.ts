import type { Course } from '@coursepulse/core';
import { scopeOf } from '@coursepulse/report';
import { table } from '../comparison-report.js';
import { type CourseOptions, withCourseViews } from '../course-scope.js';
import { courseName, note, print } from '../output.js';

type Score = Course & {
  period_start: string | null;
  score: number;
  grade: string;
  memberships: number[];
  coverage: number;
};

export default async function score(options: CourseOptions & { period: string }): Promise<void> {
  const scores = await withCourseViews(options, (query, course) => {
    const { where, params } = scopeOf(course);
    return query<Score>(
      `SELECT * FROM course_scores WHERE period = {period:String} AND ${where} ORDER BY org_id, course_id, period_start`,
      { ...params, period: options.period },
    );
  });
  if (scores.length === 0) {
    note('No course has five sentences, posts or attempts on a criterion in such a period.');
    return;
  }
  const rows = scores.map((row) => [
    courseName(row),
    row.period_start ?? 'all',
    row.score.toFixed(1),
    row.grade,
    ...[...row.memberships, row.coverage].map((share) => share.toFixed(2)),
  ]);
  const heads = [
    'course',
    'period',
    'score',
    'grade',
    'excellent',
    'good',
    'fair',
    'weak',
    'poor',
    'coverage',
  ];
  await print(options.json ? scores.map((row) => JSON.stringify(row)) : table([heads, ...rows]).slice(1));
}
