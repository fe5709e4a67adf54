import { Classifier } from '@coursepulse/inference';
import { activeForum, forumCurator, serveWorker, Webhook, withoutForgotten } from '@coursepulse/pipeline';
import { following } from '@coursepulse/pipeline/following';

await serveWorker(async ({ modelStore, warehouse, settings, own }) => {
  const url = settings.COURSEPULSE_WEBHOOK_URL;
  const webhook = url ? new Webhook(url, settings, await warehouse()) : undefined;
  const store = await modelStore();
  const encoder = own(Classifier.bundled(settings.COURSEPULSE_THREADS));
  return following(store, { tasks: ['forum-'], remembers: true }, own, async (own) =>
    withoutForgotten(forumCurator(own(await activeForum(encoder, settings, store)), webhook), store),
  );
});
