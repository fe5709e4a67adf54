import { program } from 'commander';
import { type Attempt, digest } from '@coursepulse/events';
import { activeTracingModels, knowledgeTracer } from '@coursepulse/pipeline';
import type { Delivery } from '@coursepulse/stream';
import { Warehouse } from '@coursepulse/warehouse';
import { simulate, type Simulated } from './simulation.js';

const [folder = ''] = program
  .description('Times the tracer alone, with a warm cache and a cold one. It adds to the log of the store.')
  .argument('<store>', 'a store with a model for the course `simulated`')
  .parse().args;

const [LEARNERS, ATTEMPTS, BATCH] = [4_000, 110, 10_000];
const seed = Date.now() % 1e9;

function delivery({ course_id, ...answer }: Simulated): Delivery<'attempts.clean'> {
  const id = digest(answer.learner_id, answer.attempted_at);
  const value: Attempt = {
    envelope: {
      id,
      subject: digest(answer.learner_id),
      deleted: false,
      version: { revision: 0, generation: 0, trace: 0 },
    },
    context: { org_id: '', source: '', course_id, cohort: '', attributes: {} },
    attempt_id: id,
    sequence: null,
    ...answer,
  };
  return { topic: 'attempts.clean', position: '', value };
}

const warehouse = await Warehouse.open({ folder });
const tracer = knowledgeTracer(warehouse, await activeTracingModels(warehouse));
const all = Array.from(simulate({ learners: LEARNERS, attempts: ATTEMPTS, seed }), delivery);

async function time(name: string, count: number, beforeBatch?: () => void): Promise<void> {
  const began = performance.now();
  for (let done = 0; done < count; done += BATCH) {
    beforeBatch?.();
    await tracer.process(all.splice(0, BATCH), () => Promise.resolve());
  }
  console.log(`${name}: ${Math.round((1_000 * count) / (performance.now() - began))} attempts a second`);
}

await time('new learners', 10 * LEARNERS);
await time('warm cache', 90 * LEARNERS);
await time('cache emptied before every batch, logs of 100', 10 * LEARNERS, () => tracer.reset?.());
await warehouse.close();
