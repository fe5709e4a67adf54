import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { ASSESSMENT, OTHER_TOPICS, type Phrases, THREADS, TWEETS } from './phrases.js';

type Row = Record<string, string | number>;

const COURSES = [
  {
    course_id: 'sql-foundations',
    discipline: 'Data Science',
    skills: ['filtering', 'grouping', 'joins', 'subqueries'],
  },
  {
    course_id: 'world-history',
    discipline: 'Humanities',
    skills: ['trade routes', 'empires', 'revolutions', 'sources'],
  },
  {
    course_id: 'personal-finance',
    discipline: 'Business',
    skills: ['budgeting', 'interest', 'insurance', 'taxes'],
  },
];
type Course = (typeof COURSES)[number];

const TERM_START = Date.UTC(2026, 0, 5);
const WEEKS = 12;
const WEEK = 7 * 86_400_000;
const LEARNERS = 25;
const USUAL_COMPLAINTS = 0.12;

/** The planted decline: from week 7, the assessments of one course go wrong. */
function inDecline(course: Course, week: number): boolean {
  return course.course_id === 'sql-foundations' && week >= 6;
}

const generator = xoroshiro128plus(2026);
generator.jump();
const random = (): number => uniformFloat64(generator);
const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)]!;
const timeIn = (week: number): number => TERM_START + (week + random() * 0.9) * WEEK;
const iso = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}Z`;
const learner = (): string => `learner-${Math.ceil(random() * LEARNERS)}`;
const skillOf = (course: Course, week: number): string =>
  course.skills[Math.floor((week * course.skills.length) / WEEKS)]!;

function say(phrases: Phrases, bad: boolean, skill: string): string {
  return pick(bad ? phrases.bad : phrases.good).replace('{skill}', skill);
}

function review(course: Course, week: number): Row {
  const topics = [
    ...new Set([pick(OTHER_TOPICS), random() < 0.7 ? ASSESSMENT : pick(OTHER_TOPICS), pick(OTHER_TOPICS)]),
  ];
  const bad = topics.map(
    (topic) => random() < (topic === ASSESSMENT && inDecline(course, week) ? 0.8 : USUAL_COMPLAINTS),
  );
  return {
    course_id: course.course_id,
    discipline: course.discipline,
    rating: Math.max(1, (random() < 0.7 ? 5 : 4) - 2 * bad.filter(Boolean).length),
    created_at: iso(timeIn(week)),
    text: topics.map((topic, i) => say(topic, bad[i]!, skillOf(course, week))).join(' '),
  };
}

function tweet(course: Course, week: number): Row {
  const bad = random() < (inDecline(course, week) ? 0.7 : USUAL_COMPLAINTS);
  return {
    course_id: course.course_id,
    created_at: iso(timeIn(week)),
    text: say(TWEETS, bad, skillOf(course, week)),
  };
}

function thread(course: Course, week: number, id: string): Row[] {
  const texts = pick(
    random() < (inDecline(course, week) ? 0.7 : USUAL_COMPLAINTS) ? THREADS.bad : THREADS.good,
  );
  const opened = timeIn(week);
  return texts.slice(0, 1 + Math.floor(random() * 3)).map((text, i) => ({
    post_id: `${id}-${i + 1}`,
    course_id: course.course_id,
    thread_id: id,
    parent_id: i === 0 ? '' : `${id}-1`,
    author_id: i === 2 ? 'staff-1' : learner(),
    author_role: i === 2 ? 'staff' : 'learner',
    created_at: iso(opened + i * 5_400_000),
    text: text.replace('{skill}', skillOf(course, week)),
  }));
}

/** One sitting of three exercises. Learners improve with each week on a skill. */
function sitting(course: Course, week: number, index: number): Row[] {
  const skill = skillOf(course, week);
  const began = timeIn(week);
  return [1, 2, 3].map((exercise) => {
    const logit =
      2 * (index / LEARNERS) + 0.5 * (week % 3) - 0.3 * exercise - (inDecline(course, week) ? 1.3 : 0);
    return {
      learner_id: `learner-${index + 1}`,
      course_id: course.course_id,
      exercise_id: `week-${week + 1}-${exercise}`,
      skills: skill,
      correct: Number(random() < 1 / (1 + Math.exp(-logit))),
      attempted_at: iso(began + exercise * 120_000),
    };
  });
}

function weekly(count: number, make: (course: Course, week: number, index: number) => Row | Row[]): Row[] {
  return Array.from({ length: WEEKS }, (_, week) =>
    COURSES.flatMap((course) =>
      Array.from({ length: count }, (_, index) => make(course, week, index)).flat(),
    ),
  ).flat();
}

let threads = 0;

export const SAMPLE: Record<string, Row[]> = {
  reviews: weekly(10, review).map((row, i) => ({ review_id: `review-${i + 1}`, ...row })),
  tweets: weekly(3, tweet).map((row, i) => ({ tweet_id: `tweet-${i + 1}`, ...row })),
  posts: weekly(2, (course, week) => thread(course, week, `thread-${++threads}`)),
  attempts: weekly(LEARNERS, sitting),
};
