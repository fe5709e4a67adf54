export { KafkaTransport, type Original } from './transport.js';
export { type GroupOffset, planRewind, workerOffsets } from './offsets.js';
export { messagesAt, type Place, positionOf } from './replay.js';
