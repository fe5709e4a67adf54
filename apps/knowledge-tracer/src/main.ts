import { activeTracingModels, knowledgeTracer, serveWorker } from '@coursepulse/pipeline';

await serveWorker(async ({ warehouse }) => {
  const store = await warehouse();
  return knowledgeTracer(store, await activeTracingModels(store));
});
