export { KafkaTransport } from './transport.js';
export { DEFAULT_REPLICAS } from './admin.js';
export { Inspector, type TopicState } from './inspect.js';
export { DAY_MS, retentionChanges } from './retention.js';
