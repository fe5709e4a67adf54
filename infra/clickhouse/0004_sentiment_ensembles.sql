-- Members' votes, sentences' probabilities, and tweets' relevance and aspects.

ALTER TABLE review_rows
    ADD COLUMN IF NOT EXISTS sentiment_votes Map(LowCardinality(String), LowCardinality(String)),
    ADD COLUMN IF NOT EXISTS sentence_probabilities Array(Map(LowCardinality(String), Float64)),
    ADD COLUMN IF NOT EXISTS sentence_votes Array(Map(LowCardinality(String), LowCardinality(String))),
    ADD COLUMN IF NOT EXISTS sentence_model LowCardinality(String);

ALTER TABLE tweet_rows
    ADD COLUMN IF NOT EXISTS sentiment_votes Map(LowCardinality(String), LowCardinality(String)),
    ADD COLUMN IF NOT EXISTS relevant Nullable(Bool),
    ADD COLUMN IF NOT EXISTS irrelevant_reason LowCardinality(String),
    ADD COLUMN IF NOT EXISTS aspects Array(LowCardinality(String));

ALTER TABLE post_rows
    ADD COLUMN IF NOT EXISTS sentiment_votes Map(LowCardinality(String), LowCardinality(String));

-- New columns go last, so that `SELECT *` keeps the old ones in their places.

CREATE OR REPLACE VIEW reviews AS
SELECT
    review_id, course_id, discipline, rating, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id, sentiment_votes
FROM review_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW review_sentences AS
SELECT
    review_id, course_id, position, sentence.text AS text,
    sentence.topic AS topic, sentence.topic_confidence AS topic_confidence,
    sentence.sentiment AS sentiment, sentence.sentiment_confidence AS sentiment_confidence,
    sentence.language AS language, sentence.start AS span_start, sentence.end AS span_end,
    discipline, rating, created_at, topic_model,
    if(sentence_model = '', review_rows.sentiment_model, sentence_model) AS sentiment_model,
    org_id, source, cohort, attributes, id AS record_id,
    review_rows.other_topics[position] AS other_topics,
    sentence_probabilities[position] AS sentiment_probabilities, sentence_votes[position] AS sentiment_votes
FROM review_rows FINAL
ARRAY JOIN sentences AS sentence, arrayEnumerate(sentences) AS position
WHERE NOT deleted;

CREATE OR REPLACE VIEW tweets AS
SELECT
    tweet_id, course_id, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id,
    sentiment_votes, relevant, irrelevant_reason, aspects
FROM tweet_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW posts AS
SELECT
    post_id, course_id, discipline, thread_id, parent_id, author_role, created_at, text, language,
    sentiment, sentiment_confidence, sentiment_probabilities, sentiment_model,
    author_id, org_id, source, cohort, attributes, id AS record_id, sentiment_votes
FROM post_rows FINAL
WHERE NOT deleted;

-- Relevant tweets by day and aspect. The aspect `all` counts each of them once.
CREATE OR REPLACE VIEW tweet_aspects AS
SELECT
    org_id, course_id, toDate32(created_at) AS day, aspect, count() AS tweets,
    countIf(sentiment = 'positive') AS positive, countIf(sentiment = 'neutral') AS neutral,
    countIf(sentiment = 'negative') AS negative
FROM tweets
ARRAY JOIN arrayPushFront(aspects, 'all') AS aspect
WHERE relevant
GROUP BY org_id, course_id, day, aspect;
