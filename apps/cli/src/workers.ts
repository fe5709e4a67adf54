export const WORKERS = [
  'preprocessor',
  'topic-classifier',
  'sentiment-scorer',
  'forum-curator',
  'knowledge-tracer',
  'clickhouse-sink',
];
