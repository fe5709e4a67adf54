/** `triangle` rises for a tenth of the steps and falls to 0; `decay` falls to a thousandth by a fixed ratio. */
export type Schedule = 'triangle' | 'constant' | 'decay';

/** The share of the peak learning rate, at a share of the way through training. */
export function rateShare(schedule: Schedule, done: number): number {
  if (schedule === 'triangle') return Math.min(done / 0.1, (1 - done) / 0.9);
  return schedule === 'decay' ? 1e-3 ** done : 1;
}
