import { clickhouseSink, serveWorker } from '@coursepulse/pipeline';
import { Refresher } from '@coursepulse/warehouse';

await serveWorker(async ({ warehouse, own }) => {
  const store = await warehouse();
  const refresher = own(new Refresher(store));
  return clickhouseSink(store, () => refresher.touch());
});
