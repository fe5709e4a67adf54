import { printDevice } from '@coursepulse/tensorflow/launch';
import { setUp, type SetUpOptions } from '@coursepulse/tensorflow/setup';

export default async function trainer(action: 'setup' | 'status', options: SetUpOptions): Promise<void> {
  if (action === 'setup') setUp(options);
  await printDevice();
}
