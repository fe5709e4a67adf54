-- One row for each live record, exact before and after merges.

CREATE OR REPLACE VIEW reviews AS
SELECT
    review_id, course_id, discipline, rating, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id
FROM review_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW review_sentences AS
SELECT
    review_id, course_id, position, sentence.text AS text,
    sentence.topic AS topic, sentence.topic_confidence AS topic_confidence,
    sentence.sentiment AS sentiment, sentence.sentiment_confidence AS sentiment_confidence,
    sentence.language AS language, sentence.start AS span_start, sentence.end AS span_end,
    discipline, rating, created_at, topic_model, sentiment_model,
    org_id, source, cohort, attributes, id AS record_id
FROM review_rows FINAL
ARRAY JOIN sentences AS sentence, arrayEnumerate(sentences) AS position
WHERE NOT deleted;

CREATE OR REPLACE VIEW tweets AS
SELECT
    tweet_id, course_id, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id
FROM tweet_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW posts AS
SELECT
    post_id, course_id, discipline, thread_id, parent_id, author_role, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id
FROM post_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW attempts AS
SELECT
    learner_id, course_id, exercise_id, skills, position, correct, predicted, attempted_at, tracing_model,
    attempt_id, org_id, source, cohort, attributes, id AS record_id
FROM attempt_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW mastery AS
SELECT
    learner_id, course_id, after.skill AS skill,
    argMax(after.level, position) AS mastery,
    argMax(after.evidence, position) AS evidence,
    max(attempted_at) AS last_attempted_at,
    org_id
FROM
(
    SELECT org_id, course_id, learner_id, position, attempted_at, mastery AS levels
    FROM attempt_rows FINAL
    WHERE NOT deleted
)
ARRAY JOIN levels AS after
GROUP BY org_id, course_id, learner_id, skill;

CREATE OR REPLACE VIEW dead_letters AS
SELECT worker, topic, position, reason, payload, payload_size, payload_digest, rejected_at
FROM dead_letter_rows FINAL;
