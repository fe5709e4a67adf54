import { Classifier } from '@coursepulse/inference';
import { activeTopicModel, serveWorker, topicClassifier } from '@coursepulse/pipeline';

await serveWorker(async ({ modelStore, settings: { COURSEPULSE_THREADS: threads }, own }) => {
  const store = await modelStore();
  const encoder = own(Classifier.bundled(threads));
  const topics = await activeTopicModel(threads, store, encoder);
  own(topics.model);
  return topicClassifier(encoder, topics);
});
