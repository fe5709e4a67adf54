import { Classifier } from '@coursepulse/inference';
import { activeTopicModel, serveWorker, topicClassifier } from '@coursepulse/pipeline';
import { following } from '@coursepulse/pipeline/following';

await serveWorker(async ({ modelStore, settings: { COURSEPULSE_THREADS: threads }, own }) => {
  const store = await modelStore();
  const encoder = own(Classifier.bundled(threads));
  return following(store, { tasks: ['topic'] }, own, async (own) => {
    const topics = await activeTopicModel(threads, store, encoder);
    own(topics.model);
    return topicClassifier(encoder, topics);
  });
});
