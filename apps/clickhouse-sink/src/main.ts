import { clickhouseSink, serveWorker } from '@coursepulse/pipeline';

await serveWorker(async ({ warehouse }) => clickhouseSink(await warehouse()));
