import { Classifier } from '@coursepulse/inference';
import { activeForum, forumCurator, serveWorker, Webhook } from '@coursepulse/pipeline';

await serveWorker(async ({ modelStore, warehouse, settings, own }) => {
  const url = settings.COURSEPULSE_WEBHOOK_URL;
  const webhook = url ? new Webhook(url, settings, await warehouse()) : undefined;
  const store = await modelStore();
  const forum = await activeForum(own(Classifier.bundled(settings.COURSEPULSE_THREADS)), settings, store);
  return forumCurator(own(forum), webhook);
});
