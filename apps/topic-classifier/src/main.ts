import { activeTopicModel, serveWorker, topicClassifier } from '@coursepulse/pipeline';

await serveWorker(async ({ warehouse, settings, own }) => {
  // Users' models are kept in ClickHouse. Without it there is only the bundled one.
  const store = settings.CLICKHOUSE_URL ? await warehouse() : undefined;
  const active = await activeTopicModel(settings.COURSEPULSE_THREADS, store);
  own(active.model);
  return topicClassifier(active);
});
