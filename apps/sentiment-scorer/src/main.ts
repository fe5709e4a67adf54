import { sentimentScorer, serveWorker } from '@coursepulse/pipeline';

await serveWorker(sentimentScorer);
