import { type Query, UserError } from '@coursepulse/core';
import { day, html, type Markup, percent, whole } from './markup.js';

/** The records behind a number. */
export interface Evidence {
  source: keyof typeof SOURCES;
  title: string;
  /** Each key's SQL must give this value. */
  where: Record<string, string>;
  /** Keeps records from this week on, or before it. */
  since?: string;
  before?: string;
}

export interface EvidenceRow {
  course_id: string;
  time: string | null;
  text: string;
  tags: string[];
  correct?: number;
  predicted?: number | null;
}

interface Source {
  from: string;
  time: string;
  fields: string;
  keys: Record<string, string | undefined>;
}

const COMMON_KEYS = { org_id: 'org_id', course_id: 'course_id', week: 'toString(week)' };
const TEXT = 'leftUTF8(text, 1000) AS text';
const ATTEMPT_KEYS = {
  exercise_id: 'exercise_id',
  learner_id: 'learner_id',
  cohort: 'cohort',
  at_risk:
    "if((org_id, course_id, learner_id) IN (SELECT org_id, course_id, learner_id FROM learners_at_risk WHERE $scope), 'yes', 'no')",
};
const ATTEMPT = {
  time: 'attempted_at',
  fields: 'learner_id AS text, arrayPushFront(skills, exercise_id) AS tags, correct, predicted',
};

const SOURCES = {
  sentences: {
    from: 'catalogued_sentences',
    time: 'created_at',
    fields: `${TEXT}, [sentiment, ifNull(topic, '')] AS tags`,
    keys: {
      topic: 'topic',
      sentiment: 'sentiment',
      rating_group: 'rating_group',
      has_criterion: "if(topic IS NULL OR topic IN (SELECT criterion FROM criterion_weights), 'yes', 'no')",
    },
  },
  reviews: {
    from: 'catalogued_reviews',
    time: 'created_at',
    fields: `${TEXT}, [sentiment, ifNull(toString(round(rating, 1)) || ' ★', '')] AS tags`,
    keys: { rated: "if(rating IS NULL, 'no', 'yes')" },
  },
  tweets: {
    from: "(SELECT *, aspect FROM catalogued_tweets ARRAY JOIN arrayPushFront(aspects, 'all') AS aspect WHERE relevant)",
    time: 'created_at',
    fields: `${TEXT}, arrayPushFront(aspects, sentiment) AS tags`,
    keys: { aspect: 'aspect', sentiment: 'sentiment' },
  },
  posts: {
    from: 'catalogued_posts',
    time: 'created_at',
    fields: `${TEXT}, [sentiment, if(confusion, 'confused', ''), if(urgency, 'urgent', '')] AS tags`,
    keys: { confused: "if(confusion, 'yes', 'no')" },
  },
  attempts: { ...ATTEMPT, from: 'catalogued_attempts', keys: ATTEMPT_KEYS },
  practice: {
    ...ATTEMPT,
    from: '(SELECT *, skill FROM catalogued_attempts ARRAY JOIN if(empty(skills), [exercise_id], skills) AS skill)',
    keys: { ...ATTEMPT_KEYS, skill: 'skill' },
  },
} satisfies Record<string, Source>;

/** Rows come in the table's order, so pages follow on, and reading stops as soon as there are enough. */
const AS_STORED = 'SETTINGS max_threads = 1, min_joined_block_size_rows = 0, min_joined_block_size_bytes = 0';

function keySql({ source }: Evidence, key: string): string | undefined {
  const keys: Source['keys'] = { ...COMMON_KEYS, ...SOURCES[source].keys };
  return Object.hasOwn(keys, key) ? keys[key] : undefined;
}

export function toSearch({ source, title, where, since, before }: Evidence): URLSearchParams {
  return new URLSearchParams({ source, title, ...where, ...(since && { since }), ...(before && { before }) });
}

export function parseEvidence({
  source = '',
  title = '',
  since,
  before,
  ...where
}: Record<string, string | undefined>): Evidence {
  const evidence = { source, title, where, since, before } as Evidence;
  if (Object.hasOwn(SOURCES, source) && Object.keys(where).every((key) => keySql(evidence, key)))
    return evidence;
  throw new UserError('That names no records.');
}

/** Evidence of one shape differs only in the values of `where`, so one query can fetch it all. */
export function shapeOf({ source, where, since, before }: Evidence): string {
  return JSON.stringify([source, Object.keys(where), since, before]);
}

/** Some rows for each piece of evidence, which must all have one shape. The newest come first, unless there could be too many to sort. */
export async function fetchEvidence(
  query: Query,
  all: readonly Evidence[],
  limit: number,
  offset = 0,
): Promise<EvidenceRow[][]> {
  const first = all[0]!;
  const { from, time, fields } = SOURCES[first.source];
  const keys = Object.keys(first.where);
  const inCourse = keys.includes('course_id');
  const sorted =
    time === 'attempted_at' ? keys.includes('learner_id') || keys.includes('exercise_id') : inCourse;
  const values = keys.map((key) => [...new Set(all.map(({ where }) => where[key]))]);
  const ownCourses = `{v${keys.indexOf('course_id')}:Array(String)}`;
  const expressions = keys.map((key) =>
    keySql(first, key)!.replace('$scope', inCourse ? `course_id IN ${ownCourses}` : 'true'),
  );
  const conditions = [
    ...expressions.map((sql, i) => `${sql} IN {v${i}:Array(String)}`),
    // The tables are sorted by the sources' ids.
    inCourse &&
      `source_course_id IN (SELECT arrayJoin(${ownCourses}) UNION ALL SELECT alias FROM course_aliases WHERE canonical_id IN ${ownCourses})`,
    all.length > 1 && 'has({wanted:Array(Array(String))}, key)',
    first.since && 'week >= {since:Date}',
    first.before && 'week < {before:Date}',
  ].filter(Boolean);
  const wanted = all.map(({ where }) => Object.values(where));
  const rows = await query<EvidenceRow & { key: string[] }>(
    `SELECT [${expressions.map((sql) => `ifNull(${sql}, '')`).join(', ')}]::Array(String) AS key, course_id, ${time} AS time, ${fields} FROM ${from}
     WHERE ${conditions.join(' AND ') || 'true'} ${sorted ? 'ORDER BY time DESC, record_id, text' : ''}
     LIMIT {limit:UInt32} OFFSET {offset:UInt32} ${all.length > 1 ? 'BY key' : ''} ${sorted || all.length > 1 ? '' : AS_STORED}`,
    {
      ...Object.fromEntries(values.map((list, i) => [`v${i}`, list])),
      wanted,
      since: first.since ?? '',
      before: first.before ?? '',
      limit,
      offset,
    },
  );
  const found = new Map(wanted.map((key) => [JSON.stringify(key), [] as EvidenceRow[]]));
  for (const row of rows) found.get(JSON.stringify(row.key))?.push(row);
  return [...found.values()];
}

function item(
  { course_id, time, text, tags, correct, predicted = null }: EvidenceRow,
  withCourse: boolean,
): Markup {
  const answer =
    correct === undefined
      ? ''
      : ` · ${correct === 1 ? 'right' : correct === 0 ? 'wrong' : `${percent(correct)} credit`}, predicted ${percent(predicted)}`;
  const facts = [withCourse && course_id, time ? day(time) : 'undated', ...tags].filter(Boolean);
  return html`<li dir="auto">${text || '(no comment)'}${answer}<small>${facts.join(' · ')}</small></li>`;
}

export function evidenceList(
  evidence: Evidence,
  rows: EvidenceRow[],
  limit: number,
  more: Markup | string,
): Markup {
  const items = rows.slice(0, limit).map((row) => item(row, !('course_id' in evidence.where)));
  return html`${items}${rows.length > limit && html`<li class="more">${more}</li>`}`;
}

export function evidencePanel(id: string, evidence: Evidence, list: Markup): Markup {
  return html`<header><h2>${evidence.title}</h2><button type="button" popovertarget="${id}" popovertargetaction="hide">Close</button></header><ul>${list}</ul>`;
}

const PAGE = 50;

/** The dashboard's panel, or with an offset the next part of its list. */
export async function evidenceFragment(query: Query, evidence: Evidence, offset: number): Promise<string> {
  const [rows = []] = await fetchEvidence(query, [evidence], PAGE + 1, offset);
  const next = `/evidence?${toSearch(evidence).toString()}&offset=${offset + PAGE}`;
  const more = html`<button type="button" hx-get="${next}" hx-target="closest li" hx-swap="outerHTML">Show more after these ${whole(offset + PAGE)}</button>`;
  const list = evidenceList(evidence, rows, PAGE, more);
  return String(offset > 0 ? list : evidencePanel('evidence', evidence, list));
}
