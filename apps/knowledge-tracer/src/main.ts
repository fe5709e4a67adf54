import { activeTracingModels, knowledgeTracer, serveWorker } from '@coursepulse/pipeline';
import { following } from '@coursepulse/pipeline/following';

await serveWorker(async ({ warehouse, own }) => {
  const store = await warehouse();
  return following(store, { tasks: ['tracing'] }, own, async () =>
    knowledgeTracer(store, await activeTracingModels(store)),
  );
});
