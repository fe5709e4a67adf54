-- Formative evaluation, advice for teachers, and course health. They build on the rollups of the previous file.

-- The latest row holds the weights in use. The first is AHP's result for models/course-criteria.csv.
CREATE TABLE IF NOT EXISTS weight_sets
(
    weights Map(String, Float64),
    set_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO weight_sets SELECT map(
    'learning_progress', 0.231514, 'course_quality', 0.221613, 'instructor', 0.135637, 'assessment', 0.135637,
    'forum_confusion', 0.079875, 'learning_resources', 0.075297, 'platforms_and_tools', 0.045132, 'other_topics', 0.075297
), 0;

CREATE OR REPLACE VIEW criterion_weights AS
SELECT criterion, weight FROM weight_sets FINAL ARRAY JOIN mapKeys(weights) AS criterion, mapValues(weights) AS weight;

-- Each criterion's value, from 0 to 1, in every week, month and the whole course. Five observations are the least.
CREATE OR REPLACE VIEW course_criteria AS
WITH
    (SELECT groupArray(criterion) FROM criterion_weights) AS named,
    [0.95, 0.8, 0.65, 0.5, 0.35] AS peaks
SELECT
    org_id, course_id, span.1 AS period, span.2 AS period_start, criterion, weight, sum(count) AS evidence,
    sum(toInt64(round(total * 1e6))) / 1e6 / evidence AS value,
    arrayMap(peak -> greatest(0, 1 - abs(clamp(value, peaks[5], peaks[1]) - peak) / 0.15), peaks) AS memberships
FROM
(
    SELECT
        org_id, course_id, week, month, if(has(named, topic), topic, 'other_topics') AS criterion,
        positive + neutral + negative AS count, (count + polarity) / 2 AS total
    FROM topic_cells WHERE topic != ''
    UNION ALL SELECT org_id, course_id, week, month, 'forum_confusion', scored, toFloat64(scored - confused) FROM forum_cells
    UNION ALL SELECT org_id, course_id, week, month, 'learning_progress', steps, total_mastery FROM mastery_cells
) AS observed
ARRAY JOIN [('all', NULL), ('month', month), ('week', week)] AS span
JOIN criterion_weights USING criterion
WHERE period = 'all' OR period_start IS NOT NULL
GROUP BY org_id, course_id, period, period_start, criterion, weight
HAVING evidence >= 5;

-- The weighted-average fuzzy operator. Criteria without evidence are left out, and the rest share their weight.
CREATE OR REPLACE VIEW course_scores_source AS
SELECT
    org_id, course_id, period, period_start, round(arrayDotProduct(levels, [100., 80, 60, 40, 20]), 2) AS score,
    ['excellent', 'good', 'fair', 'weak', 'poor'][1 + arrayCount(bound -> score < bound, [90, 70, 50, 30])] AS grade,
    arrayMap(level -> round(level, 4), levels) AS memberships, round(covered, 4) AS coverage, criteria
FROM
(
    SELECT
        org_id, course_id, period, period_start, sum(weight) AS covered,
        arrayMap(level -> round(level / covered, 10), sumForEach(arrayMap(membership -> weight * membership, memberships))) AS levels,
        mapSort(mapFromArrays(groupArray(criterion::String), groupArray(round(value, 4)))) AS criteria
    FROM course_criteria
    GROUP BY org_id, course_id, period, period_start
);

CREATE TABLE IF NOT EXISTS course_scores_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (period, org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM course_scores_source;

CREATE OR REPLACE VIEW course_scores AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM course_scores_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'course_scores');

-- The learner × course matrix. A course's usual score is drawn toward the organisation's by five learners' worth.
CREATE OR REPLACE VIEW course_preferences_source AS
SELECT
    org_id, course_id, author_id AS learner_id, basis_points / 1e4 AS score,
    round((sum(basis_points) OVER course + 5 * avg(basis_points) OVER (PARTITION BY org_id)) / (count() OVER course + 5) / 1e4, 4) AS course_score,
    count() OVER (PARTITION BY org_id, author_id) AS courses_reviewed
FROM
(
    SELECT
        org_id, course_id, author_id,
        toInt64(avg(toInt64(round((sentiment_probabilities['positive'] - sentiment_probabilities['negative']) * 1e4)))) AS basis_points
    FROM catalogued_reviews
    WHERE author_id != '' AND sentiment != 'unscored'
    GROUP BY ALL
)
WINDOW course AS (PARTITION BY org_id, course_id);

CREATE TABLE IF NOT EXISTS course_preferences_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM course_preferences_source;

CREATE OR REPLACE VIEW course_preferences AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM course_preferences_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'course_preferences');

-- An author of more than 100 courses' reviews is a shared account, not a learner.
CREATE OR REPLACE VIEW preference_deviations AS
SELECT org_id, course_id, learner_id, course_score, toInt64(round((score - course_score) * 1e4)) AS deviation
FROM course_preferences
WHERE courses_reviewed <= 100;

-- Cosines over the learners of both courses, drawn toward 0 where those are few. Each course keeps its 30 strongest.
CREATE OR REPLACE VIEW course_similarities_source AS
SELECT
    a.org_id AS org_id, a.course_id AS course_id, b.course_id AS other_course_id, any(a.course_score) AS course_score,
    toInt64(1e4 * sum(a.deviation * b.deviation) / sqrt(1 + sum(a.deviation * a.deviation)) / sqrt(1 + sum(b.deviation * b.deviation)) * count() / (count() + 5)) AS similarity
FROM preference_deviations AS a
JOIN preference_deviations AS b ON a.org_id = b.org_id AND a.learner_id = b.learner_id
WHERE a.course_id != b.course_id
GROUP BY org_id, course_id, other_course_id
HAVING count() >= 2
ORDER BY abs(similarity) DESC, other_course_id
LIMIT 30 BY org_id, course_id;

CREATE TABLE IF NOT EXISTS course_similarities_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM course_similarities_source;

CREATE OR REPLACE VIEW course_similarities AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM course_similarities_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'course_similarities');

-- Item-based collaborative filtering: how far above a course's usual score a learner's other courses put them.
CREATE OR REPLACE VIEW preference_lifts AS
SELECT
    near.org_id AS org_id, near.course_id AS course_id, learner_id, any(near.course_score) AS course_score,
    sum(similarity * deviation) / (sum(abs(similarity)) + 2500) / 1e4 AS lift, count() AS based_on
FROM preference_deviations AS taken
JOIN course_similarities AS near ON near.org_id = taken.org_id AND near.other_course_id = taken.course_id
GROUP BY org_id, course_id, learner_id;

CREATE OR REPLACE VIEW predicted_preferences AS
SELECT org_id, course_id, learner_id, round(clamp(course_score + lift, -1., 1.), 4) AS predicted_score, course_score, based_on
FROM preference_lifts
WHERE (org_id, course_id, learner_id) NOT IN (SELECT org_id, course_id, learner_id FROM course_preferences);

-- A complaint counts for more from a learner who was expected to like the course, and for less from one who was not.
CREATE OR REPLACE VIEW course_advice_source AS
SELECT
    org_id, course_id, toUInt32(row_number() OVER (PARTITION BY org_id, course_id ORDER BY priority DESC, topic)) AS rank,
    topic, negative_reviews, priority, sentences
FROM
(
    SELECT
        complaint.org_id AS org_id, complaint.course_id AS course_id, topic, count() AS negative_reviews,
        sum(toInt64(100 + 50 * clamp(expected.lift, -1., 1.))) / 100 AS priority,
        arraySlice(arrayDistinct(arrayMap(each -> each.2, groupArraySorted(50)(clearest))), 1, 5) AS sentences
    FROM
    (
        SELECT
            org_id, course_id, record_id, assumeNotNull(topic)::String AS topic,
            min((-assumeNotNull(sentiment_confidence * topic_confidence), text)) AS clearest
        FROM catalogued_sentences
        WHERE sentiment = 'negative' AND catalogued_sentences.topic NOT IN ('overall_evaluation', 'learner')
        GROUP BY ALL
    ) AS complaint
    LEFT JOIN
    (
        SELECT record_id, lift
        FROM
        (
            SELECT * FROM preference_lifts
            WHERE cityHash64(org_id, course_id, learner_id) IN
                (SELECT cityHash64(org_id, course_id, learner_id) FROM course_preferences WHERE courses_reviewed > 1)
        ) AS lifts
        JOIN catalogued_reviews AS review
            ON review.org_id = lifts.org_id AND review.course_id = lifts.course_id AND review.author_id = lifts.learner_id
    ) AS expected ON expected.record_id = complaint.record_id
    GROUP BY org_id, course_id, topic
);

CREATE TABLE IF NOT EXISTS course_advice_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM course_advice_source;

CREATE OR REPLACE VIEW course_advice AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM course_advice_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'course_advice');

-- For each topic, the course's last 1, 2, 4… weeks with reviews against all before, by Fisher's exact test, one-sided.
-- Bonferroni's correction counts every window, topic and course of the organisation. The interval is Newcombe's.
CREATE OR REPLACE VIEW topic_trends_source AS
WITH
    weekly AS
    (
        SELECT *, dense_rank() OVER (PARTITION BY org_id, course_id ORDER BY week DESC) AS age
        FROM topic_sentiment_weekly
        WHERE week IS NOT NULL
    ),
    windows AS
    (
        SELECT
            org_id, course_id, topic, assumeNotNull(minIf(week, age <= weeks)) AS since,
            toInt64(sumIf(reviews, age <= weeks)) AS n, toInt64(sumIf(negative_reviews, age <= weeks)) AS k,
            toInt64(sum(reviews)) - n AS m, toInt64(sum(negative_reviews)) - k AS j
        FROM weekly
        ARRAY JOIN [1, 2, 4, 6, 8, 13, 26, 52] AS weeks
        GROUP BY org_id, course_id, topic, weeks
        HAVING n >= 5 AND m >= 10
    ),
    (a, b) -> lgamma(a + 1) - lgamma(b + 1) - lgamma(a - b + 1) AS log_choose,
    (hits, count, side) -> (hits + 1.92073 + side * 1.959964 * sqrt(hits * (count - hits) / count + 0.960365)) / (count + 3.841459) AS wilson,
    toInt64(8 * sqrt(least(n, m))) + 20 AS reach,
    (from, to) -> arraySum(x -> exp(log_choose(n, x) + log_choose(m, k + j - x) - log_choose(n + m, k + j)), range(from, to + 1)) AS mass
SELECT
    org_id, course_id, topic, since, m AS reviews_before, n AS reviews_since, round(j / m, 4) AS negative_before,
    round(k / n, 4) AS negative_since, round(k / n - j / m, 4) AS rise,
    round(k / n - j / m - hypot(k / n - wilson(k, n, -1), wilson(j, m, 1) - j / m), 4) AS rise_low,
    round(k / n - j / m + hypot(wilson(k, n, 1) - k / n, j / m - wilson(j, m, -1)), 4) AS rise_high,
    least(1, if(k / n > j / m, mass(k, least(n, k + j, k + reach)), 1 - mass(greatest(0, k + j - m, k - reach), k - 1))) AS p_value,
    least(1, p_value * count() OVER (PARTITION BY org_id)) AS p_adjusted, toBool(p_adjusted < 0.05) AS flagged
FROM (SELECT DISTINCT * FROM windows)
ORDER BY p_value, rise DESC, since
LIMIT 1 BY org_id, course_id, topic;

CREATE TABLE IF NOT EXISTS topic_trends_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM topic_trends_source;

CREATE OR REPLACE VIEW topic_trends AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM topic_trends_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'topic_trends');

CREATE OR REPLACE VIEW course_health_source AS
WITH parts AS
(
    SELECT org_id, course_id, map('reviews', sum(reviews), 'rated', sum(rated), 'stars', sum(toUInt64(round(stars * 1e4)))) AS counts FROM review_cells GROUP BY ALL
    UNION ALL SELECT org_id, course_id, map('sentences', sum(positive + neutral + negative), 'negative', sum(negative)) FROM topic_cells GROUP BY ALL
    UNION ALL SELECT org_id, course_id, map('tweets', sum(tweets), 'negative_tweets', sum(negative)) FROM tweet_aspects_weekly WHERE aspect = 'all' GROUP BY ALL
    UNION ALL SELECT org_id, course_id, map('posts', sum(posts), 'scored', sum(scored), 'confused', sum(confused), 'urgent', sum(urgent)) FROM forum_cells GROUP BY ALL
    UNION ALL SELECT org_id, course_id, map('learners', count(), 'mastery', sum(toUInt64(round(mastery * 1e4))), 'at_risk', countIf(at_risk)) FROM course_learners GROUP BY ALL
)
SELECT
    org_id, course_id, if(courses.title = '', course_id, courses.title) AS title, scores.score AS score, scores.grade AS grade,
    c['reviews'] AS reviews, round(c['stars'] / 1e4 / nullIf(c['rated'], 0), 2) AS mean_rating,
    c['sentences'] AS scored_sentences, round(c['negative'] / nullIf(c['sentences'], 0), 4) AS negative_share,
    c['tweets'] AS tweets, round(c['negative_tweets'] / nullIf(c['tweets'], 0), 4) AS negative_tweet_share,
    c['posts'] AS posts, round(c['confused'] / nullIf(c['scored'], 0), 4) AS confusion_share,
    round(c['urgent'] / nullIf(c['scored'], 0), 4) AS urgent_share,
    c['learners'] AS learners, round(c['mastery'] / 1e4 / nullIf(c['learners'], 0), 4) AS mean_mastery,
    c['at_risk'] AS learners_at_risk, flags.topics AS flagged_topics
FROM (SELECT org_id, course_id, sumMap(counts) AS c FROM parts GROUP BY ALL) AS totals
LEFT JOIN courses USING (org_id, course_id)
LEFT JOIN (SELECT org_id, course_id, toNullable(score) AS score, toNullable(grade) AS grade FROM course_scores WHERE period = 'all') AS scores USING (org_id, course_id)
LEFT JOIN (SELECT org_id, course_id, arraySort(groupArray(topic::String)) AS topics FROM topic_trends WHERE flagged GROUP BY ALL) AS flags USING (org_id, course_id);

CREATE TABLE IF NOT EXISTS course_health_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM course_health_source;

CREATE OR REPLACE VIEW course_health AS
SELECT * EXCEPT refresh, fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of FROM course_health_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'course_health');
