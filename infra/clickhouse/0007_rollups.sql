-- The course catalogue, and the first level of rollups.
--
-- A rollup NAME has three parts. NAME_source computes it from the exact row views. NAME_rollup holds copies of that
-- result, one partition for each refresh. NAME shows the latest complete copy, which `refreshes` names.

CREATE TABLE IF NOT EXISTS refreshes
(
    rollup LowCardinality(String),
    refresh UInt64,
    inputs String
)
ENGINE = ReplacingMergeTree(refresh)
ORDER BY rollup
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The latest row is the whole catalogue.
CREATE TABLE IF NOT EXISTS course_catalogues
(
    courses Array(Tuple(org_id String, course_id String, title String, discipline String, aliases Array(String))),
    set_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE OR REPLACE VIEW courses AS
SELECT
    course.org_id AS org_id, course.course_id AS course_id, course.title AS title,
    course.discipline AS discipline, course.aliases AS aliases
FROM course_catalogues FINAL
ARRAY JOIN courses AS course;

CREATE OR REPLACE VIEW course_aliases AS
SELECT org_id AS alias_org_id, alias, course_id AS canonical_id, discipline AS catalogue_discipline
FROM courses
ARRAY JOIN arrayPushFront(aliases, course_id) AS alias;

-- The row views under the catalogue's ids. A week starts on Monday, in UTC, and is NULL for an undated record.

CREATE OR REPLACE VIEW catalogued_reviews AS
SELECT
    record.* EXCEPT (course_id, discipline), record.course_id AS source_course_id,
    if(known.alias = '', record.course_id, known.canonical_id) AS course_id,
    if(known.catalogue_discipline = '', record.discipline, known.catalogue_discipline) AS discipline,
    multiIf(rating IS NULL, 'unrated', rating < 2.5, 'low', rating < 3.5, 'middle', 'high') AS rating_group,
    toStartOfWeek(toDate32(created_at), 1) AS week, toStartOfMonth(toDate32(created_at)) AS month
FROM reviews AS record
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = record.org_id AND known.alias = record.course_id;

CREATE OR REPLACE VIEW catalogued_sentences AS
SELECT
    record.* EXCEPT (course_id, discipline), record.course_id AS source_course_id,
    if(known.alias = '', record.course_id, known.canonical_id) AS course_id,
    if(known.catalogue_discipline = '', record.discipline, known.catalogue_discipline) AS discipline,
    multiIf(rating IS NULL, 'unrated', rating < 2.5, 'low', rating < 3.5, 'middle', 'high') AS rating_group,
    toStartOfWeek(toDate32(created_at), 1) AS week, toStartOfMonth(toDate32(created_at)) AS month
FROM review_sentences AS record
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = record.org_id AND known.alias = record.course_id;

CREATE OR REPLACE VIEW catalogued_tweets AS
SELECT
    record.* EXCEPT (course_id), record.course_id AS source_course_id,
    if(known.alias = '', record.course_id, known.canonical_id) AS course_id,
    toStartOfWeek(toDate32(created_at), 1) AS week, toStartOfMonth(toDate32(created_at)) AS month
FROM tweets AS record
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = record.org_id AND known.alias = record.course_id;

CREATE OR REPLACE VIEW catalogued_posts AS
SELECT
    record.* EXCEPT (course_id), record.course_id AS source_course_id,
    if(known.alias = '', record.course_id, known.canonical_id) AS course_id,
    toStartOfWeek(toDate32(created_at), 1) AS week, toStartOfMonth(toDate32(created_at)) AS month
FROM posts AS record
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = record.org_id AND known.alias = record.course_id;

CREATE OR REPLACE VIEW catalogued_attempts AS
SELECT
    record.* EXCEPT (course_id), record.course_id AS source_course_id,
    if(known.alias = '', record.course_id, known.canonical_id) AS course_id,
    toStartOfWeek(toDate32(attempted_at), 1) AS week, toStartOfMonth(toDate32(attempted_at)) AS month
FROM attempts AS record
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = record.org_id AND known.alias = record.course_id;

CREATE OR REPLACE VIEW catalogued_mastery AS
SELECT
    record.* EXCEPT (course_id), record.course_id AS source_course_id,
    if(known.alias = '', record.course_id, known.canonical_id) AS course_id,
    toStartOfWeek(toDate32(attempted_at), 1) AS week, toStartOfMonth(toDate32(attempted_at)) AS month
FROM mastery_history AS record
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = record.org_id AND known.alias = record.course_id;

-- One row for each review and topic, which is the unit that keeps sentences from multiplying reviews.
CREATE OR REPLACE VIEW review_topics AS
SELECT
    org_id, course_id, record_id, ifNull(topic, '') AS topic, discipline, rating_group, week, month,
    count() AS sentences, countIf(sentiment = 'positive') AS positive, countIf(sentiment = 'neutral') AS neutral,
    countIf(sentiment = 'negative') AS negative, countIf(sentiment = 'unscored') AS unscored,
    sum(sentiment_probabilities['positive'] - sentiment_probabilities['negative']) AS polarity
FROM catalogued_sentences
GROUP BY ALL;

-- A cell is the part of a week that lies in one month, so that both add up from it.
CREATE OR REPLACE VIEW review_cells_source AS
SELECT
    org_id, course_id, week, month, discipline, rating_group,
    count() AS reviews, count(rating) AS rated, ifNull(sum(rating), 0) AS stars
FROM catalogued_reviews
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS review_cells_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM review_cells_source;

CREATE OR REPLACE VIEW review_cells AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM review_cells_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'review_cells');

CREATE OR REPLACE VIEW topic_cells_source AS
SELECT
    org_id, course_id, week, month, discipline, rating_group, topic,
    count() AS reviews, countIf(mention.negative > 0) AS negative_reviews, sum(mention.sentences) AS sentences,
    sum(mention.positive) AS positive, sum(mention.neutral) AS neutral, sum(mention.negative) AS negative,
    sum(mention.unscored) AS unscored, sum(toInt64(round(mention.polarity * 1e4))) / 1e4 AS polarity
FROM review_topics AS mention
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS topic_cells_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM topic_cells_source;

CREATE OR REPLACE VIEW topic_cells AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM topic_cells_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'topic_cells');

-- Sums of products of each review's topic counts. The topic '' counts 1 in every review that has a topic.
CREATE OR REPLACE VIEW topic_moments_source AS
SELECT org_id, course_id, rating_group, first.1 AS topic, second.1 AS other_topic, sum(first.2 * second.2) AS product
FROM
(
    SELECT org_id, course_id, rating_group, arrayPushFront(groupArray((topic::String, sentences)), ('', 1)) AS counts
    FROM review_topics
    WHERE topic != ''
    GROUP BY org_id, course_id, rating_group, record_id
)
ARRAY JOIN counts AS first
ARRAY JOIN counts AS second
WHERE topic <= other_topic
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS topic_moments_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM topic_moments_source;

CREATE OR REPLACE VIEW topic_moments AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM topic_moments_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'topic_moments');

CREATE OR REPLACE VIEW tweet_aspects_weekly_source AS
SELECT
    org_id, course_id, week, aspect, count() AS tweets, countIf(sentiment = 'positive') AS positive,
    countIf(sentiment = 'neutral') AS neutral, countIf(sentiment = 'negative') AS negative,
    countIf(sentiment = 'unscored') AS unscored
FROM catalogued_tweets
ARRAY JOIN arrayPushFront(aspects, 'all') AS aspect
WHERE relevant
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS tweet_aspects_weekly_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM tweet_aspects_weekly_source;

CREATE OR REPLACE VIEW tweet_aspects_weekly AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM tweet_aspects_weekly_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'tweet_aspects_weekly');

CREATE OR REPLACE VIEW forum_cells_source AS
SELECT
    org_id, course_id, week, month, count() AS posts, count(confusion) AS scored,
    countIf(ifNull(question, false)) AS questions, countIf(ifNull(confusion, false)) AS confused,
    countIf(ifNull(urgency, false)) AS urgent
FROM catalogued_posts
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS forum_cells_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM forum_cells_source;

CREATE OR REPLACE VIEW forum_cells AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM forum_cells_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'forum_cells');

-- The head of each course's forum_triage, for the report.
CREATE OR REPLACE VIEW open_posts_source AS
SELECT org_id, if(known.alias = '', post.course_id, known.canonical_id) AS course_id, record_id, priority, created_at, leftUTF8(post.text, 300) AS text
FROM forum_triage AS post
LEFT ANY JOIN course_aliases AS known ON known.alias_org_id = post.org_id AND known.alias = post.course_id
WHERE NOT answered
ORDER BY priority DESC, created_at, record_id
LIMIT 4 BY org_id, course_id;

CREATE TABLE IF NOT EXISTS open_posts_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM open_posts_source;

CREATE OR REPLACE VIEW open_posts AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM open_posts_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'open_posts');

-- Sums are of whole millionths, so that the order of addition cannot change them.
CREATE OR REPLACE VIEW exercise_cells_source AS
SELECT org_id, course_id, week, month, count() AS attempts, sum(toInt64(round(correct * 1e6))) / 1e6 AS credit
FROM catalogued_attempts
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS exercise_cells_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM exercise_cells_source;

CREATE OR REPLACE VIEW exercise_cells AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM exercise_cells_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'exercise_cells');

CREATE OR REPLACE VIEW mastery_cells_source AS
SELECT org_id, course_id, week, month, count() AS steps, sum(toInt64(round(mastery * 1e6))) / 1e6 AS total_mastery
FROM catalogued_mastery
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS mastery_cells_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM mastery_cells_source;

CREATE OR REPLACE VIEW mastery_cells AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM mastery_cells_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'mastery_cells');

CREATE OR REPLACE VIEW hardest_exercises_source AS
SELECT
    org_id, course_id, toUInt32(row_number() OVER (PARTITION BY org_id, course_id ORDER BY smoothed, exercise_id)) AS rank,
    exercise_id, skills, learners, attempts, round(credit / attempts, 4) AS success, round(smoothed, 4) AS smoothed_success
FROM
(
    SELECT *, (credit + 10 * sum(credit) OVER course / sum(attempts) OVER course) / (attempts + 10) AS smoothed
    FROM
    (
        SELECT
            org_id, course_id, exercise_id, max(attempt.skills)::Array(String) AS skills, uniqExact(cityHash64(learner_id)) AS learners,
            count() AS attempts, sum(toInt64(round(correct * 1e6))) / 1e6 AS credit
        FROM catalogued_attempts AS attempt
        WHERE exercise_id != ''
        GROUP BY org_id, course_id, exercise_id
    )
    WINDOW course AS (PARTITION BY org_id, course_id)
);

CREATE TABLE IF NOT EXISTS hardest_exercises_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id, rank)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM hardest_exercises_source;

CREATE OR REPLACE VIEW hardest_exercises AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM hardest_exercises_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'hardest_exercises');

-- A learner's cohort is that of their last attempt at the skill.
CREATE OR REPLACE VIEW learner_skills_source AS
SELECT
    org_id, course_id, learner_id, skill, argMax(step.cohort, position) AS cohort,
    toInt64(round(argMax(step.mastery, position) * 1e4)) AS basis_points, max(step.evidence) AS evidence,
    max(position) AS last_position, max(attempted_at) AS last_attempted_at, source_course_id
FROM catalogued_mastery AS step
GROUP BY org_id, course_id, source_course_id, learner_id, skill;

CREATE TABLE IF NOT EXISTS learner_skills_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM learner_skills_source;

CREATE OR REPLACE VIEW learner_skills AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM learner_skills_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'learner_skills');

CREATE OR REPLACE VIEW course_learners_source AS
SELECT
    org_id, course_id, learner_id, argMax(part.cohort, (part.attempts, source_course_id)) AS cohort, sum(part.attempts) AS attempts,
    round(sum(weighted) / sum(weight) / 1e4, 4) AS mastery, min(weakest).2 AS weakest_skill,
    max(part.last_attempted_at) AS last_attempted_at, toBool(attempts >= 10 AND mastery < 0.5) AS at_risk
FROM
(
    SELECT
        org_id, course_id, source_course_id, learner_id, argMax(each.cohort, (last_position, skill)) AS cohort, max(last_position) AS attempts,
        sum(basis_points * evidence) AS weighted, sum(evidence) AS weight, min((basis_points, skill::String)) AS weakest,
        max(each.last_attempted_at) AS last_attempted_at
    FROM learner_skills AS each
    GROUP BY org_id, course_id, source_course_id, learner_id
) AS part
GROUP BY org_id, course_id, learner_id;

CREATE TABLE IF NOT EXISTS course_learners_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM course_learners_source;

CREATE OR REPLACE VIEW course_learners AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM course_learners_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'course_learners');

CREATE OR REPLACE VIEW mastery_by_cohort_source AS
SELECT
    org_id, course_id, cohort, skill, uniqExact(cityHash64(learner_id)) AS learners, round(avg(basis_points) / 1e4, 4) AS mean_mastery,
    round(avg(basis_points >= 8000), 4) AS mastered_share
FROM learner_skills
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS mastery_by_cohort_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM mastery_by_cohort_source;

CREATE OR REPLACE VIEW mastery_by_cohort AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM mastery_by_cohort_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'mastery_by_cohort');

CREATE OR REPLACE VIEW pipeline_counts_source AS
SELECT
    kind, org_id, course_id, model::String AS model, count() AS records, countIf(is_unscored) AS unscored,
    countIf(time IS NULL) AS undated, min(time) AS first_at, max(time) AS last_at
FROM
(
    SELECT 'review' AS kind, org_id, course_id, sentiment_model AS model, sentiment = 'unscored' AS is_unscored, created_at AS time FROM catalogued_reviews
    UNION ALL SELECT 'tweet', org_id, course_id, sentiment_model, sentiment = 'unscored', created_at FROM catalogued_tweets
    UNION ALL SELECT 'post', org_id, course_id, sentiment_model, sentiment = 'unscored', created_at FROM catalogued_posts
    UNION ALL SELECT 'attempt', org_id, course_id, tracing_model, false, attempted_at FROM catalogued_attempts
    UNION ALL SELECT 'dead letter', '', '', '', false, NULL FROM dead_letters
)
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS pipeline_counts_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM pipeline_counts_source;

CREATE OR REPLACE VIEW pipeline_counts AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM pipeline_counts_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'pipeline_counts');

CREATE OR REPLACE VIEW topic_sentiment_weekly AS
SELECT
    org_id, course_id, week, topic, sum(cell.reviews) AS reviews, sum(cell.negative_reviews) AS negative_reviews, sum(cell.sentences) AS sentences,
    sum(cell.positive) AS positive, sum(cell.neutral) AS neutral, sum(cell.negative) AS negative,
    round(negative / nullIf(positive + neutral + negative, 0), 4) AS negative_share, as_of
FROM topic_cells AS cell
WHERE topic != ''
GROUP BY org_id, course_id, week, topic, as_of;

CREATE OR REPLACE VIEW topics_by_discipline AS
SELECT
    org_id, discipline, topic, sum(cell.reviews) AS reviews, sum(cell.negative_reviews) AS negative_reviews, sum(cell.sentences) AS sentences,
    sum(cell.positive) AS positive, sum(cell.neutral) AS neutral, sum(cell.negative) AS negative,
    round(negative / nullIf(positive + neutral + negative, 0), 4) AS negative_share,
    round(sentences / sum(sentences) OVER (PARTITION BY org_id, discipline), 4) AS topic_share, as_of
FROM topic_cells AS cell
WHERE topic != ''
GROUP BY org_id, discipline, topic, as_of;

CREATE OR REPLACE VIEW topics_by_rating AS
SELECT
    org_id, rating_group, topic, sum(cell.reviews) AS reviews, sum(cell.negative_reviews) AS negative_reviews, sum(cell.sentences) AS sentences,
    sum(cell.positive) AS positive, sum(cell.neutral) AS neutral, sum(cell.negative) AS negative,
    round(negative / nullIf(positive + neutral + negative, 0), 4) AS negative_share,
    round(sentences / sum(sentences) OVER (PARTITION BY org_id, rating_group), 4) AS topic_share, as_of
FROM topic_cells AS cell
WHERE topic != ''
GROUP BY org_id, rating_group, topic, as_of;

CREATE OR REPLACE VIEW course_activity_weekly AS
SELECT
    org_id, course_id, week, sum(cell.reviews) AS reviews, round(sum(stars) / nullIf(sum(rated), 0), 2) AS mean_rating,
    sum(cell.posts) AS posts, sum(cell.scored) AS scored_posts, sum(confused) AS confused_posts, sum(cell.attempts) AS attempts,
    round(sum(credit) / nullIf(attempts, 0), 4) AS success, max(cell.as_of) AS as_of
FROM
(
    SELECT org_id, course_id, week, as_of, reviews, rated, stars, 0 AS posts, 0 AS scored, 0 AS confused, 0 AS attempts, 0. AS credit FROM review_cells
    UNION ALL SELECT org_id, course_id, week, as_of, 0, 0, 0., posts, scored, confused, 0, 0. FROM forum_cells
    UNION ALL SELECT org_id, course_id, week, as_of, 0, 0, 0., 0, 0, 0, attempts, credit FROM exercise_cells
) AS cell
GROUP BY org_id, course_id, week;

CREATE OR REPLACE VIEW learners_at_risk AS
SELECT * EXCEPT at_risk FROM course_learners WHERE at_risk;
