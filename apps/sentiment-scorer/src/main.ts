import { Classifier } from '@coursepulse/inference';
import { activeSentiment, sentimentScorer, serveWorker } from '@coursepulse/pipeline';

await serveWorker(async ({ modelStore, settings, own }) => {
  const store = await modelStore();
  const sentiment = await activeSentiment(own(Classifier.bundled(settings.COURSEPULSE_THREADS)), store);
  own(sentiment.labeller);
  return sentimentScorer(sentiment);
});
