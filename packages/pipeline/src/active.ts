// What `label` needs, without the workers and their libraries.
export { activeForumModels } from './forum.js';
export { activeSentiment, activeTopicModel } from './models.js';
