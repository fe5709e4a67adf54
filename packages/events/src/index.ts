export { Codec } from './codec.js';
export { FLOW, WORKER_NAMES, type WorkerName } from './flow.js';
export type * from './generated.js';
export { digest, Pseudonyms } from './identity.js';
export { parseJson } from './json.js';
export { SchemaRegistry } from './registry.js';
export {
  isRawTopic,
  type Kind,
  KINDS,
  type RawTopic,
  rawTopicOf,
  type RecordOf,
  type TextKind,
  type Topic,
  TOPIC_NAMES,
  WITHDRAWN_TOPICS,
  type WithdrawnTopic,
} from './topics.js';
export * from './withdrawal.js';
