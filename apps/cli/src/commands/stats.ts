import { scopeOf } from '@coursepulse/report';
import { compareRatingGroups, type Grouping, type RatingAnalysis } from '@coursepulse/statistics';
import { figure, table } from '../comparison-report.js';
import { type CourseOptions, withCourseViews } from '../course-scope.js';
import { print } from '../output.js';

const significance = (p: number): string => (p < 0.001 ? '< 0.001' : figure(p));

function linesOf(analysis: RatingAnalysis): string[] {
  if ('message' in analysis) return [analysis.message];
  const { reviews, box, pillai, topics } = analysis;
  return [
    `Sentences on each topic in a review: ${reviews.low} reviews in the low group (1 or 2 stars), ${reviews.high} in the high (4 or 5)`,
    'message' in box
      ? box.message
      : `Box's M ${figure(box.m)}, χ²(${box.df}) ${figure(box.chi_square)}, p ${significance(box.p)}`,
    'message' in pillai
      ? pillai.message
      : `Pillai's trace ${pillai.trace.toFixed(4)}, F(${pillai.df1}, ${pillai.df2}) ${figure(pillai.f)}, p ${significance(pillai.p)}`,
    ...table([
      ['topic', 'low mean', 'SD', 'high mean', 'SD', 'F', 'η²', 'p'],
      ...topics.map(({ topic, means, deviations, test }) => [
        topic,
        ...[means[0]!, deviations[0]!, means[1]!, deviations[1]!].map(figure),
        ...('message' in test
          ? ['', '', test.message]
          : [figure(test.f), figure(test.eta_squared), significance(test.p)]),
      ]),
    ]),
  ];
}

export default async function stats(options: CourseOptions & { by: Grouping }): Promise<void> {
  const analysis = await withCourseViews(options, (query, course) =>
    compareRatingGroups(query, options.by, scopeOf(course)),
  );
  await print(options.json ? [JSON.stringify(analysis)] : linesOf(analysis));
}
