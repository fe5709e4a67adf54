-- Each *_rows table holds a record's copies until a merge keeps the one with the highest version. The sort
-- key is made only of a record's identity and there is no partitioning, so an edit always meets its original.
-- A deletion stays as a row, so that a replay cannot bring the record back.

CREATE TABLE IF NOT EXISTS review_rows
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
    review_id String,
    discipline LowCardinality(String),
    rating Nullable(Float64),
    author_id String,
    created_at Nullable(DateTime64(3, 'UTC')),
    text String CODEC(ZSTD(1)),
    language LowCardinality(String),
    sentiment LowCardinality(String),
    sentiment_confidence Nullable(Float64),
    sentiment_probabilities Map(LowCardinality(String), Float64),
    sentiment_model LowCardinality(String),
    topic_model LowCardinality(String),
    sentences Array(Tuple(
        start UInt32,
        end UInt32,
        text String,
        language LowCardinality(String),
        topic LowCardinality(Nullable(String)),
        topic_confidence Nullable(Float64),
        sentiment LowCardinality(String),
        sentiment_confidence Nullable(Float64)
    )) CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (course_id, id)
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS tweet_rows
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
    tweet_id String,
    author_id String,
    created_at Nullable(DateTime64(3, 'UTC')),
    text String CODEC(ZSTD(1)),
    language LowCardinality(String),
    sentiment LowCardinality(String),
    sentiment_confidence Nullable(Float64),
    sentiment_probabilities Map(LowCardinality(String), Float64),
    sentiment_model LowCardinality(String)
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (course_id, id)
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS post_rows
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
    discipline LowCardinality(String),
    thread_id String,
    parent_id String,
    author_role LowCardinality(String),
    author_id String,
    created_at Nullable(DateTime64(3, 'UTC')),
    text String CODEC(ZSTD(1)),
    language LowCardinality(String),
    sentiment LowCardinality(String),
    sentiment_confidence Nullable(Float64),
    sentiment_probabilities Map(LowCardinality(String), Float64),
    sentiment_model LowCardinality(String)
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (course_id, id)
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS attempt_rows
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
    attempt_id String,
    learner_id String,
    exercise_id String,
    skills Array(LowCardinality(String)),
    correct Float64,
    attempted_at Nullable(DateTime64(3, 'UTC')),
    sequence Nullable(UInt64),
    position UInt32,
    predicted Nullable(Float64),
    mastery Array(Tuple(skill LowCardinality(String), level Float64, evidence UInt32)),
    tracing_model LowCardinality(String),
    INDEX by_time attempted_at TYPE minmax GRANULARITY 1
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (course_id, subject, id)
SETTINGS index_granularity = 1024, fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS dead_letter_rows
(
    id String,
    worker LowCardinality(String),
    topic LowCardinality(String),
    position String,
    reason String,
    payload String CODEC(ZSTD(1)),
    payload_size UInt64,
    payload_digest String,
    rejected_at DateTime64(3, 'UTC')
)
ENGINE = ReplacingMergeTree
ORDER BY id
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Every revision of every attempt, in order of arrival. The tracer rebuilds a learner from it.
CREATE TABLE IF NOT EXISTS attempt_log
(
    id String,
    revision UInt64,
    generation UInt32,
    subject String,
    deleted Bool,
    org_id LowCardinality(String),
    source LowCardinality(String),
    course_id LowCardinality(String),
    cohort LowCardinality(String),
    attributes Map(String, String),
    attempt_id String,
    learner_id String,
    exercise_id String,
    skills Array(LowCardinality(String)),
    correct Float64,
    attempted_at Nullable(DateTime64(3, 'UTC')),
    sequence Nullable(UInt64),
    arrival UInt32
)
ENGINE = MergeTree
ORDER BY (course_id, subject, arrival)
SETTINGS index_granularity = 256, fsync_after_insert = 1, fsync_part_directory = 1;

-- The revision given to each content of a record, by which the preprocessor tells an edit from a replay.
CREATE TABLE IF NOT EXISTS revisions
(
    id String,
    digest String,
    revision UInt64
)
ENGINE = ReplacingMergeTree
ORDER BY (id, digest, revision)
SETTINGS index_granularity = 128, fsync_after_insert = 1, fsync_part_directory = 1;

-- Models that users trained. For each task and course, the latest activation is the one in use.
CREATE TABLE IF NOT EXISTS model_activations
(
    activation UInt32,
    task LowCardinality(String),
    org_id String,
    course_id String,
    file_base64 String CODEC(ZSTD(1)),
    activated_at DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = MergeTree
ORDER BY (task, org_id, course_id, activation)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The earliest row holds the pseudonym key, or only its fingerprint if the key comes from the environment.
CREATE TABLE IF NOT EXISTS pseudonym_keys
(
    key String,
    fingerprint String,
    created_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = MergeTree
ORDER BY created_at
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
