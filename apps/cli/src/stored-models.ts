// Loaded only when there is a store, so that `label` starts without the pipeline's libraries otherwise.
export { activeForumModels, activeSentiment, activeTopicModel } from '@coursepulse/pipeline/active';
