-- Posts' dimensions, thread state, interventions and triage.

ALTER TABLE post_rows
    ADD COLUMN IF NOT EXISTS question Nullable(Bool),
    ADD COLUMN IF NOT EXISTS answer Nullable(Bool),
    ADD COLUMN IF NOT EXISTS opinion Nullable(Bool),
    ADD COLUMN IF NOT EXISTS confusion Nullable(Bool),
    ADD COLUMN IF NOT EXISTS urgency Nullable(Bool),
    ADD COLUMN IF NOT EXISTS staff_needed Nullable(Bool),
    ADD COLUMN IF NOT EXISTS question_probability Nullable(Float64),
    ADD COLUMN IF NOT EXISTS answer_probability Nullable(Float64),
    ADD COLUMN IF NOT EXISTS opinion_probability Nullable(Float64),
    ADD COLUMN IF NOT EXISTS confusion_probability Nullable(Float64),
    ADD COLUMN IF NOT EXISTS urgency_probability Nullable(Float64),
    ADD COLUMN IF NOT EXISTS staff_needed_probability Nullable(Float64),
    ADD COLUMN IF NOT EXISTS urgency_1_7 Nullable(UInt8),
    ADD COLUMN IF NOT EXISTS needs_response Nullable(Bool),
    ADD COLUMN IF NOT EXISTS priority Nullable(Float64),
    ADD COLUMN IF NOT EXISTS forum_confidence Nullable(Float64),
    ADD COLUMN IF NOT EXISTS from_staff Bool,
    ADD COLUMN IF NOT EXISTS second_voice LowCardinality(String),
    ADD COLUMN IF NOT EXISTS forum_model LowCardinality(String);

-- An intervention has the id and the version of its post.
CREATE TABLE IF NOT EXISTS intervention_rows
(
    id String,
    revision UInt64,
    generation UInt32,
    trace UInt32,
    version UInt128 MATERIALIZED bitShiftLeft(toUInt128(revision), 64) + bitShiftLeft(toUInt64(generation), 32) + trace,
    subject String,
    deleted Bool,
    org_id LowCardinality(String),
    source LowCardinality(String),
    course_id LowCardinality(String),
    cohort LowCardinality(String),
    attributes Map(String, String),
    post_id String,
    thread_id String,
    created_at Nullable(DateTime64(3, 'UTC')),
    action LowCardinality(String),
    reason LowCardinality(String),
    priority Nullable(Float64),
    confidence Nullable(Float64),
    reply String CODEC(ZSTD(1)),
    sources Array(Tuple(kind LowCardinality(String), title String, location String, similarity Float64)),
    related Array(Tuple(kind LowCardinality(String), title String, location String, similarity Float64))
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (course_id, id)
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE OR REPLACE VIEW posts AS
SELECT
    post_id, course_id, discipline, thread_id, parent_id, author_role, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id, sentiment_votes,
    question, answer, opinion, confusion, urgency, staff_needed,
    question_probability, answer_probability, opinion_probability, confusion_probability, urgency_probability,
    staff_needed_probability, urgency_1_7, needs_response, priority, forum_confidence, from_staff, second_voice,
    forum_model
FROM post_rows FINAL
WHERE NOT deleted;

-- Only the intervention for a post's current version counts.
CREATE OR REPLACE VIEW forum_interventions AS
SELECT
    org_id, course_id, post_id, thread_id, created_at, action, reason, priority, confidence, reply, sources, related,
    source, cohort, attributes, id AS record_id
FROM intervention_rows FINAL
WHERE NOT deleted AND (id, version) IN (SELECT id, version FROM post_rows FINAL WHERE NOT deleted);

-- Each post that needed a response and got one, with its best answer: staff's before a peer's, then the likeliest. A reply with a parent speaks to
-- that post. One without speaks to its thread: to the post that the thread is named after, and to all earlier ones.
-- Only staff can settle a post that needs staff, and nobody answers their own.
CREATE OR REPLACE VIEW forum_answers AS
SELECT
    asked.org_id AS org_id, asked.course_id AS course_id, asked.post_id AS post_id, asked.thread AS thread_id,
    if(reply.from_staff, 'staff', 'peer') AS answered_by, reply.post_id AS answer_post_id,
    reply.author_id AS answer_author_id, reply.created_at AS answered_at, asked.source AS source,
    asked.id AS record_id, reply.id AS answer_record_id
FROM
(
    SELECT
        id, org_id, source, course_id, post_id, subject, created_at, staff_needed,
        multiIf(thread_id != '', thread_id, parent_id != '', parent_id, post_id) AS thread,
        arrayJoin([(true, post_id), (false, thread)]) AS target
    FROM post_rows FINAL
    WHERE NOT deleted AND id IN (SELECT record_id FROM forum_interventions)
) AS asked
INNER JOIN
(
    SELECT
        id, org_id, source, course_id, post_id, subject, author_id, created_at, from_staff, answer_probability,
        (toBool(parent_id != ''), if(parent_id != '', parent_id, thread_id)) AS target
    FROM post_rows FINAL
    WHERE NOT deleted AND (from_staff OR answer) AND target.2 != ''
) AS reply
ON asked.org_id = reply.org_id AND asked.source = reply.source AND asked.course_id = reply.course_id
    AND asked.target = reply.target
WHERE asked.id != reply.id
    AND (asked.subject = '' OR asked.subject != reply.subject)
    AND (reply.from_staff OR NOT ifNull(asked.staff_needed, false))
    AND (reply.target.1 OR asked.post_id = asked.thread OR reply.created_at > asked.created_at)
ORDER BY reply.from_staff DESC, reply.answer_probability DESC, reply.id
LIMIT 1 BY asked.id;

-- The posts that need a response or were referred. Unanswered ones have 1 added to their priority, so they come first.
CREATE OR REPLACE VIEW forum_triage AS
SELECT
    post.org_id AS org_id, post.course_id AS course_id, post.post_id AS post_id, post.created_at AS created_at,
    post.text AS text, round(ifNull(post.priority, 0.25) + (best.record_id = ''), 4) AS priority,
    toBool(best.record_id != '') AS answered, best.answered_by AS answered_by, best.answer_post_id AS answer_post_id,
    post.urgency AS urgency, post.urgency_1_7 AS urgency_1_7, post.staff_needed AS staff_needed,
    post.question AS question, post.confusion AS confusion, post.sentiment AS sentiment,
    draft.action AS action, draft.reason AS reason, draft.reply AS reply,
    post.thread_id AS thread_id, post.author_id AS author_id, post.source AS source, post.cohort AS cohort,
    post.attributes AS attributes, post.record_id AS record_id
FROM posts AS post
INNER JOIN forum_interventions AS draft ON draft.record_id = post.record_id
LEFT JOIN forum_answers AS best ON best.record_id = post.record_id
ORDER BY priority DESC, created_at, record_id
SETTINGS join_use_nulls = 0;

-- A post with no thread_id is in the thread of its parent_id, or else in one of its own.
CREATE OR REPLACE VIEW forum_threads AS
SELECT
    post.org_id AS org_id, post.course_id AS course_id,
    multiIf(post.thread_id != '', post.thread_id, post.parent_id != '', post.parent_id, post.post_id) AS thread_id,
    count() AS posts, countIf(need.record_id != '' AND NOT need.answered) AS open_posts,
    multiIf(open_posts > 0, 'unanswered', countIf(need.answered) > 0, 'answered', 'discussion') AS state,
    max(need.answered_by) AS answered_by, max(need.priority) AS priority,
    min(post.created_at) AS started_at, max(post.created_at) AS last_post_at, post.source AS source
FROM posts AS post
LEFT JOIN forum_triage AS need ON need.record_id = post.record_id
GROUP BY org_id, source, course_id, thread_id
SETTINGS join_use_nulls = 0;
