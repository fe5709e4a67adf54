import { workerData } from 'node:worker_threads';
import { openMembers, type TrainedMembers } from './members.js';

const [, { trained, classes }] = workerData as [unknown, { trained: TrainedMembers; classes: number }];
const members = await openMembers(trained, classes);

export default function run(texts: string[]): Promise<Float64Array> {
  return members.probabilities(texts.map((text) => ({ text })));
}
