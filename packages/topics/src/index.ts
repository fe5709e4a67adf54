export { DEFAULT_THRESHOLD } from './head.js';
export { TOPIC_OUTPUT, type TopicLabel, TopicModel } from './topic-model.js';
