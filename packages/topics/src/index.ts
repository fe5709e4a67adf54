export { type TopicLabel, TopicModel } from './topic-model.js';
export { type TopicExample, type TrainedHead, trainTopicHead } from './train.js';
