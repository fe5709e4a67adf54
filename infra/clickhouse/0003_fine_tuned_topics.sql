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
