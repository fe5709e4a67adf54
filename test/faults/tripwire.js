// Loaded into each worker of the fault suite with `--import`. It only watches, until a line on standard input arms it.
import http from 'node:http';
import { writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers';
import { isMainThread } from 'node:worker_threads';

const require = createRequire(import.meta.url);

/**
 * `{ signal, steps, delay }` sends the signal `delay` ms after that many steps of the next work, or just before its
 * commit if that comes first. `{ signal, before }` sends it just before a query that holds that text.
 */
let order;
let working = false;

function fire(moment) {
  if (!order) return;
  const { signal } = order;
  [order, working] = [undefined, false];
  writeSync(1, `${JSON.stringify({ fired: moment })}\n`);
  process.kill(process.pid, signal);
}

function step(moment) {
  if (!working || order.steps-- !== 0) return;
  if (order.delay > 0) setTimeout(() => fire(moment), order.delay);
  else fire(moment);
}

function wrap(object, name, around) {
  const original = object[name];
  object[name] = function (...args) {
    return around(() => original.apply(this, args), this, ...args);
  };
}

if (isMainThread) {
  const { prototype: group } = require('kafkajs/src/consumer/consumerGroup');
  const { prototype: broker } = require('kafkajs/src/broker');
  const { commitOffsets } = group;

  createInterface(process.stdin).on('line', (line) => {
    order = JSON.parse(line);
    writeSync(1, '{"armed":true}\n');
  });
  process.stdin.unref();

  wrap(group, 'fetch', async (fetch, member) => {
    const batches = await fetch();
    const full = batches.filter((batch) => !batch.isEmpty());
    if (!order || full.length === 0) return batches;
    // The mutation that the suite must notice: offsets move as soon as their records are fetched.
    if (order.commitEarly) {
      for (const batch of full) {
        const partitions = [{ partition: batch.partition, offset: `${Number(batch.lastOffset()) + 1}` }];
        await commitOffsets.call(member, { topics: [{ topic: batch.topic, partitions }] });
      }
    }
    working = order.before === undefined;
    step('after a fetch');
    return batches;
  });
  wrap(group, 'commitOffsets', (commit, _, { topics }) => {
    if (working && topics.length > 0) fire('before a commit');
    return commit();
  });
  wrap(broker, 'produce', async (produce) => {
    step('before a publish');
    const answer = await produce();
    step('after a publish');
    return answer;
  });
  wrap(http, 'request', (request, _, url) => {
    if (order?.before && url.searchParams?.get('query')?.includes(order.before))
      fire(`before ${order.before}`);
    step('before a query');
    return request().once('response', () => step('after a query'));
  });
}
