import * as fc from 'fast-check';
import kafkajs from 'kafkajs';
import { rememberingPartitioner } from './partitioner.js';

test("it agrees with kafkajs's, also after a topic has grown", async () => {
  const [ours, theirs] = [rememberingPartitioner(), kafkajs.Partitioners.DefaultPartitioner()];
  await fc.assert(
    fc.property(fc.string({ maxLength: 1 }), fc.integer({ min: 1, max: 7 }), (key, count) => {
      const partitionMetadata = Array.from({ length: count }, (_, partitionId) => ({
        partitionId,
        leader: 1,
      }));
      const request = { topic: 'topic', partitionMetadata, message: { key } };
      expect(ours(request)).toBe(theirs(request));
    }),
  );
});
