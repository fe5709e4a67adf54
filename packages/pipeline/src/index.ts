export { type Feed, openEmbedded } from './embedded.js';
export { type FileInput, openFiles } from './files.js';
export { activeForum, activeForumModels } from './forum.js';
export { activateDocuments, activateThreads } from './knowledge.js';
export {
  activate,
  activateKeywords,
  activeKeywords,
  activeSentiment,
  activeTopicModel,
  activeTracingModels,
  type Course,
  sentimentTask,
} from './models.js';
export { type Resources, serveWorker } from './serve.js';
export { Tally } from './tally.js';
export { Webhook } from './webhook.js';
export { forumCurator } from './workers/forum-curator.js';
export { knowledgeTracer } from './workers/knowledge-tracer.js';
export { preprocessor } from './workers/preprocessor.js';
export { sentimentScorer } from './workers/sentiment-scorer.js';
export { clickhouseSink } from './workers/sink.js';
export { topicClassifier } from './workers/topic-classifier.js';
export { retrace } from './retrace.js';
export { type Own, Owner, owning } from './owner.js';
