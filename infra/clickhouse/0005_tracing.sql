-- Fallbacks, past mastery and recommendations.

ALTER TABLE attempt_rows ADD COLUMN IF NOT EXISTS fallback LowCardinality(String);

-- A learner's whole list is one row, so a new list replaces the old at once.
CREATE TABLE IF NOT EXISTS recommendation_rows
(
    id String,
    revision UInt64,
    generation UInt32,
    trace UInt32,
    version UInt64 MATERIALIZED bitShiftLeft(toUInt64(generation), 32) + trace,
    subject String,
    deleted Bool,
    org_id LowCardinality(String),
    source LowCardinality(String),
    course_id LowCardinality(String),
    cohort LowCardinality(String),
    attributes Map(String, String),
    learner_id String,
    exercises Array(Tuple(exercise_id String, skills Array(LowCardinality(String)), predicted Float64, reason String)),
    tracing_model LowCardinality(String)
)
ENGINE = ReplacingMergeTree(version)
ORDER BY (course_id, subject)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
