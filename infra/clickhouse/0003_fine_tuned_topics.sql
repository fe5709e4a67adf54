-- The files of fine-tuned models, in parts. An activation names a model by its digest.
CREATE TABLE IF NOT EXISTS model_files
(
    digest String,
    name String,
    part UInt32,
    bytes_base64 String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY (digest, name, part)
SETTINGS index_granularity = 1, fsync_after_insert = 1, fsync_part_directory = 1;

-- For each sentence, its further topics.
ALTER TABLE review_rows ADD COLUMN IF NOT EXISTS other_topics Array(Array(LowCardinality(String)));

CREATE OR REPLACE VIEW review_sentences AS
SELECT
    review_id, course_id, position, sentence.text AS text,
    sentence.topic AS topic, sentence.topic_confidence AS topic_confidence,
    review_rows.other_topics[position] AS other_topics,
    sentence.sentiment AS sentiment, sentence.sentiment_confidence AS sentiment_confidence,
    sentence.language AS language, sentence.start AS span_start, sentence.end AS span_end,
    discipline, rating, created_at, topic_model, sentiment_model,
    org_id, source, cohort, attributes, id AS record_id
FROM review_rows FINAL
ARRAY JOIN sentences AS sentence, arrayEnumerate(sentences) AS position
WHERE NOT deleted;
