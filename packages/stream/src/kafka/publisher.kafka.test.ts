import { readSettings } from '@coursepulse/core';
import { startCluster } from '../../../../infra/kafka/broker.js';
import { scratch, until } from '../../../../test/support/scratch.js';
import { withAdmin } from './admin.js';
import { createClient } from './client.js';
import { Publisher } from './publisher.js';

// Before the folder is removed.
afterAll(() => Promise.all(brokers.map((broker) => broker.stop('SIGKILL'))));
const brokers = await startCluster(scratch().folder, 2);

test('no message is lost when its partition has moved to a broker that takes the rest of the request', async () => {
  const kafka = createClient(readSettings({ KAFKA_BROKERS: brokers.map(({ address }) => address).join() }));
  const publisher = new Publisher(kafka);
  const topic = 'moving';
  const publish = (value) =>
    publisher.publish(topic, [0, 1], (partition) => ({ partition, value: Buffer.from(value) }));

  await withAdmin(kafka, async (admin) => {
    const replicaAssignment = [0, 1].map((partition) => ({ partition, replicas: [partition + 1] }));
    const configEntries = [{ name: 'min.insync.replicas', value: '1' }];
    await admin.createTopics({
      topics: [{ topic, replicaAssignment, configEntries }],
      waitForLeaders: false,
    });
    const ends = () =>
      admin.fetchTopicOffsets(topic).then(
        (all) => all.find(({ partition }) => partition === 1).high,
        () => undefined,
      );
    await until(ends);
    await publish('before');

    await admin.alterPartitionReassignments({
      topics: [{ topic, partitionAssignment: [{ partition: 1, replicas: [1] }] }],
    });
    await until(async () => (await admin.listPartitionReassignments({})).topics.length === 0);
    await publish('after');
    await publisher.close();
    let end;
    await until(async () => (end = await ends()));
    expect(Number(end)).toBeGreaterThanOrEqual(2);
  });
});
