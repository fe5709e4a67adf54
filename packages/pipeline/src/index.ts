export { type Feed, openEmbedded } from './embedded.js';
export { type FileInput, openFiles } from './files.js';
export { activeForum } from './forum.js';
export { activateDocuments, activateThreads } from './knowledge.js';
export {
  activate,
  activateAt,
  activateKeywords,
  activeKeywords,
  activeSentiment,
  activeTopicModel,
  activeTracingModels,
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
export { type Deployment, relabel } from './relabel.js';
export { enforce, forget } from './forget.js';
export { CONCEALED } from './prepare.js';
export { withoutForgotten } from './suppression.js';
export * from './model-history.js';
export * from './model-registry.js';
export { type Own, Owner, owning } from './owner.js';
