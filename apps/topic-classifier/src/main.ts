import { Encoder } from '@coursepulse/inference';
import { activeTopicModel, serveWorker, topicClassifier } from '@coursepulse/pipeline';

await serveWorker(async ({ warehouse, settings, own }) => {
  // Users' models are kept in ClickHouse. Without it there is only the bundled one.
  const store = settings.CLICKHOUSE_URL ? await warehouse() : undefined;
  return topicClassifier(await activeTopicModel(own(new Encoder(settings.COURSEPULSE_THREADS)), store));
});
