import { Classifier } from '@coursepulse/inference';
import { activeSentiment, sentimentScorer, serveWorker, withoutForgotten } from '@coursepulse/pipeline';
import { following } from '@coursepulse/pipeline/following';

await serveWorker(async ({ modelStore, settings, own }) => {
  const store = await modelStore();
  const encoder = own(Classifier.bundled(settings.COURSEPULSE_THREADS));
  return following(store, { tasks: ['sentiment-', 'keywords'] }, own, async (own) => {
    const sentiment = await activeSentiment(encoder, store);
    own(sentiment.labeller);
    return withoutForgotten(sentimentScorer(sentiment), store);
  });
});
