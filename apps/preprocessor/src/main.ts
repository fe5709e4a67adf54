import { preprocessor, serveWorker } from '@coursepulse/pipeline';
import { following } from '@coursepulse/pipeline/following';

await serveWorker(async ({ warehouse, settings, own }) => {
  const store = await warehouse();
  return following(store, { tasks: [], remembers: true }, own, () =>
    preprocessor(store, settings.COURSEPULSE_PSEUDONYM_KEY),
  );
});
