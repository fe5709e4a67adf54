-- Forgetting, retention, replayed dead letters, and models that are published or rolled back.

-- The suppression list: subjects, and the digests of dead letters that held their data.
CREATE TABLE IF NOT EXISTS forgotten
(
    digest String,
    is_subject Bool,
    forgotten_at DateTime('UTC') DEFAULT now()
)
ENGINE = MergeTree ORDER BY digest
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The latest row holds. 0 days is for ever.
CREATE TABLE IF NOT EXISTS retention_policies
(
    record_days UInt32,
    dead_letter_days UInt32,
    set_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at) ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO retention_policies SELECT 0, 30, 0;

-- When the policy was last applied.
CREATE TABLE IF NOT EXISTS expiries (expired_at DateTime64(9, 'UTC') DEFAULT now64(9))
ENGINE = ReplacingMergeTree(expired_at) ORDER BY tuple();

-- A letter that is rejected again keeps its id and gets a later time, so it is open again.
CREATE TABLE IF NOT EXISTS dead_letter_replays (id String, rejected_at DateTime64(3, 'UTC'))
ENGINE = ReplacingMergeTree ORDER BY (id, rejected_at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE OR REPLACE VIEW dead_letters AS
SELECT
    worker, topic, position, reason, payload, payload_size, payload_digest, rejected_at, id,
    toBool((id, rejected_at) IN (SELECT id, rejected_at FROM dead_letter_replays)) AS replayed
FROM dead_letter_rows FINAL;

-- Models whose files are all in model_files, active or not.
CREATE TABLE IF NOT EXISTS published_models
(
    digest String,
    family LowCardinality(String),
    published_at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = ReplacingMergeTree ORDER BY digest
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A rollback is an activation too, of the model before. An empty file stands for the bundled model.
ALTER TABLE model_activations ADD COLUMN IF NOT EXISTS is_rollback Bool;

-- Rows that are there already count as stored now.
ALTER TABLE review_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE review_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE tweet_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE tweet_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE post_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE post_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE intervention_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE intervention_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE attempt_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE attempt_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE recommendation_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE recommendation_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE attempt_log ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE attempt_log MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;
ALTER TABLE dead_letter_rows ADD COLUMN IF NOT EXISTS stored_at DateTime('UTC') DEFAULT now() CODEC(Delta, ZSTD(1));
ALTER TABLE dead_letter_rows MATERIALIZE COLUMN stored_at SETTINGS mutations_sync = 2;

-- A replaced part leaves the disk at once, with any text that was erased from it. Its successor is synced first.
ALTER TABLE review_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE tweet_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE post_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE attempt_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE recommendation_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE attempt_log MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE dead_letter_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE intervention_rows MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;
ALTER TABLE revisions MODIFY SETTING old_parts_lifetime = 1, min_rows_to_fsync_after_merge = 1;

-- Where the language model failed, the local result went out under a shorter name. That is no other model.
CREATE OR REPLACE VIEW label_models_source AS
SELECT made.1 AS task, org_id, course_id, made.2 AS model, count() AS records
FROM
(
    SELECT org_id, course_id, [
        ('topic', topic_model::String), ('review sentiment', sentiment_model::String), ('sentence sentiment', sentence_model::String)
    ] AS models
    FROM review_rows FINAL WHERE NOT deleted
    UNION ALL SELECT org_id, course_id, [('tweet sentiment', sentiment_model::String)] FROM tweet_rows FINAL WHERE NOT deleted
    UNION ALL SELECT org_id, course_id, [('post', forum_model::String), ('post sentiment', sentiment_model::String)]
    FROM post_rows FINAL WHERE NOT deleted AND second_voice NOT IN ('', 'endpoint_failed')
    UNION ALL SELECT org_id, course_id, [('tracing', tracing_model::String)] FROM attempt_rows FINAL WHERE NOT deleted
)
ARRAY JOIN models AS made
WHERE model != ''
GROUP BY ALL;

CREATE TABLE IF NOT EXISTS label_models_rollup ENGINE = MergeTree PARTITION BY refresh ORDER BY (org_id, course_id)
SETTINGS old_parts_lifetime = 1, fsync_after_insert = 1 EMPTY AS SELECT *, toUInt64(0) AS refresh FROM label_models_source;

-- Courses may have forum and tracing models of their own. For the other tasks, one model serves all.
CREATE OR REPLACE VIEW label_models AS
SELECT
    * EXCEPT refresh,
    toBool(uniqExact(model) OVER (PARTITION BY task, if(task IN ('post', 'post sentiment', 'tracing'), [org_id::String, course_id::String], [])) > 1) AS mixed,
    fromUnixTimestamp64Milli(refresh, 'UTC') AS as_of
FROM label_models_rollup
WHERE refresh = (SELECT max(refresh) FROM refreshes WHERE rollup = 'label_models');
