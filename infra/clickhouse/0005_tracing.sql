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

CREATE OR REPLACE VIEW attempts AS
SELECT
    learner_id, course_id, exercise_id, skills, position, correct, predicted, attempted_at, tracing_model,
    attempt_id, org_id, source, cohort, attributes, id AS record_id, fallback
FROM attempt_rows FINAL
WHERE NOT deleted;

CREATE OR REPLACE VIEW mastery_history AS
SELECT
    learner_id, course_id, after.skill AS skill, after.level AS mastery, after.evidence AS evidence,
    position, attempted_at, org_id, cohort
FROM attempt_rows FINAL
ARRAY JOIN attempt_rows.mastery AS after
WHERE NOT deleted;

CREATE OR REPLACE VIEW mastery_as_of AS
SELECT
    learner_id, course_id, skill,
    argMax(history.mastery, position) AS mastery,
    argMax(history.evidence, position) AS evidence,
    max(attempted_at) AS last_attempted_at,
    org_id
FROM mastery_history AS history
WHERE attempted_at <= parseDateTime64BestEffort({moment:String}, 3, 'UTC')
GROUP BY org_id, course_id, learner_id, skill;

CREATE OR REPLACE VIEW recommendations AS
SELECT
    learner_id, course_id, rank, exercise.exercise_id AS exercise_id, exercise.skills AS skills,
    exercise.predicted AS predicted, exercise.reason AS reason, tracing_model, org_id, cohort
FROM recommendation_rows FINAL
ARRAY JOIN exercises AS exercise, arrayEnumerate(exercises) AS rank
WHERE NOT deleted;
