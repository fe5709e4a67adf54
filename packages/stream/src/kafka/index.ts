export { DEFAULT_REPLICAS } from './admin.js';
export { Inspector, type TopicState } from './inspect.js';
export { retentionChanges } from './retention.js';
export { KafkaTransport, type Original } from './transport.js';
export { type GroupOffset, planRewind, workerOffsets } from './offsets.js';
export { messagesAt, type Place, positionOf } from './replay.js';
