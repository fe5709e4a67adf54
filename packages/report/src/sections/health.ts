import type { Course } from '@coursepulse/core';
import { card, day, decimal, html, NONE, percent, pValue, table, whole, words } from '../markup.js';
import type { Section } from '../view.js';

/** The overview lists this many courses, those that need attention first. */
export const MAX_COURSES = 50;

export interface Health extends Course {
  title: string;
  score: number | null;
  grade: string | null;
  reviews: number;
  negative_share: number | null;
  confusion_share: number | null;
  mean_mastery: number | null;
  learners: number;
  learners_at_risk: number;
  flagged_topics: string[];
  courses: number;
}

export const COURSES = `SELECT *, count() OVER () AS courses FROM course_health WHERE $scope
  ORDER BY notEmpty(flagged_topics) DESC, scored_sentences + posts + learners < 30, score, org_id, course_id LIMIT ${MAX_COURSES}`;

export const headlines: Section = async (view) => {
  const [total] = await view.rows<
    Record<'count' | 'at_risk', number> &
      Record<'rating' | 'negative' | 'confusion' | 'mastery', number | null>
  >(`
    SELECT sum(reviews) AS count, sum(learners_at_risk) AS at_risk, sum(mean_mastery * learners) / nullIf(sum(learners), 0) AS mastery,
      (SELECT sum(stars) / nullIf(sum(rated), 0) FROM review_cells WHERE $scope) AS rating,
      (SELECT sum(cell.negative) / nullIf(sum(positive + neutral + cell.negative), 0) FROM topic_cells AS cell WHERE $scope) AS negative,
      (SELECT sum(confused) / nullIf(sum(scored), 0) FROM forum_cells WHERE $scope) AS confusion
    FROM course_health WHERE $scope`);
  const { count, rating, negative, confusion, mastery, at_risk } = total!;
  const tiles = [
    count > 0 && ['reviews', view.figure(whole(count), 'reviews', 'Reviews')],
    rating !== null && [
      'mean stars',
      view.figure(decimal(rating, 2), 'reviews', 'Rated reviews', { rated: 'yes' }),
    ],
    negative !== null && [
      'negative sentences',
      view.figure(percent(negative), 'sentences', 'Negative sentences', { sentiment: 'negative' }),
    ],
    confusion !== null && [
      'confused posts',
      view.figure(percent(confusion), 'posts', 'Confused posts', { confused: 'yes' }),
    ],
    mastery !== null && ['mean mastery', view.figure(percent(mastery), 'attempts', 'Attempts')],
    mastery !== null && [
      'learners at risk',
      view.figure(whole(at_risk), 'attempts', 'Attempts of learners at risk', { at_risk: 'yes' }),
    ],
  ].filter((tile) => tile !== false);
  return (
    tiles.length > 0 &&
    html`<dl class="tiles wide">${tiles.map(([label, figure]) => html`<div><dt>${label}</dt><dd>${figure}</dd></div>`)}</dl>`
  );
};

type Trend = Course &
  Record<'title' | 'topic' | 'since', string> &
  Record<'negative_before' | 'negative_since' | 'rise_low' | 'rise_high' | 'p_adjusted', number>;

export const alerts: Section = async (view) => {
  const trends = await view.rows<Trend>(`
    SELECT trend.*, title FROM (SELECT * FROM topic_trends WHERE $scope AND flagged ORDER BY p_adjusted, rise DESC LIMIT 8) AS trend
    JOIN course_health USING (org_id, course_id) ORDER BY p_adjusted, rise DESC`);
  const items = trends.map((trend) => {
    const { topic, since } = trend;
    const complaints = (share: number, when: 'before' | 'since'): ReturnType<typeof view.figure> =>
      view
        .within(trend)
        .figure(
          percent(share),
          'sentences',
          `${words(topic)}: complaints ${when} ${day(since)}`,
          { topic, sentiment: 'negative' },
          { [when]: since },
        );
    return html`<li><strong>${words(topic)}${!view.course && html` in ${view.name(trend)}`}.</strong> Of the reviews that mention it, ${complaints(trend.negative_since, 'since')} are negative since ${day(since)}, up from ${complaints(trend.negative_before, 'before')}.
      <small>A rise of ${Math.round(100 * trend.rise_low)} to ${Math.round(100 * trend.rise_high)} points (95% interval); corrected ${pValue(trend.p_adjusted)}.</small></li>`;
  });
  return (
    items.length > 0 &&
    html`<section class="card wide alert"><h2>Complaints have risen beyond chance</h2><ul>${items}</ul></section>`
  );
};

export const courseTable: Section = async (view) => {
  const courses = view.course ? [] : await view.rows<Health>(COURSES);
  if (courses.length === 0) return false;
  const rows = courses.map((course) => {
    const [own, name] = [view.within(course), course.title || '(no course)'];
    return [
      html`${view.name(course)}${course.flagged_topics.map((topic) => html` <span class="flag">${words(topic)} ↑</span>`)}`,
      course.grade
        ? html`${decimal(course.score, 0)} <span class="grade ${course.grade}">${course.grade}</span>`
        : NONE,
      own.figure(whole(course.reviews), 'reviews', `${name}: reviews`),
      own.figure(percent(course.negative_share), 'sentences', `${name}: negative sentences`, {
        sentiment: 'negative',
      }),
      own.figure(percent(course.confusion_share), 'posts', `${name}: confused posts`, { confused: 'yes' }),
      own.figure(percent(course.mean_mastery), 'attempts', `${name}: attempts`),
      own.figure(
        course.learners > 0 ? whole(course.learners_at_risk) : NONE,
        'attempts',
        `${name}: attempts of learners at risk`,
        {
          at_risk: 'yes',
        },
      ),
    ];
  });
  const cut =
    courses[0]!.courses > courses.length
      ? ` These are ${courses.length} of ${whole(courses[0]!.courses)}; the view course_health has all.`
      : '';
  return card(
    'Course health',
    `Reviews, forum and exercises side by side, flagged and low-scoring courses first. Those with little data come last.${cut}`,
    html`<div class="scroll">${table(['Course', 'Score', 'Reviews', 'Negative', 'Confused', 'Mastery', 'At risk'], rows)}</div>`,
    true,
  );
};
