import kafkajs, { type ICustomPartitioner } from 'kafkajs';
import { LRUCache } from 'lru-cache';

const REMEMBERED_KEYS = 50_000;

/** Java's partitioner. kafkajs hashes in BigInt, which costs more than tracing an attempt, and a learner's key comes again and again. */
export const rememberingPartitioner: ICustomPartitioner = () => {
  const partitionOf = kafkajs.Partitioners.DefaultPartitioner();
  const known = new LRUCache<string, { partition: number; among: number }>({ max: REMEMBERED_KEYS });
  return (request) => {
    const [{ key }, among] = [request.message, request.partitionMetadata.length];
    if (typeof key !== 'string') return partitionOf(request);
    let entry = known.get(key);
    if (entry?.among !== among) known.set(key, (entry = { partition: partitionOf(request), among }));
    return entry.partition;
  };
};
