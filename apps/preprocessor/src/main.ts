import { preprocessor, serveWorker } from '@coursepulse/pipeline';

await serveWorker(async ({ warehouse, settings }) =>
  preprocessor(await warehouse(), settings.COURSEPULSE_PSEUDONYM_KEY),
);
