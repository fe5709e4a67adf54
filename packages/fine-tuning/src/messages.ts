import type { Files } from '@coursepulse/inference';
import type { Job } from './job.js';

/** How the exported model did on an output's held-out examples. */
export interface HeldOut {
  output: string;
  rows: number;
  accuracy: number;
  macroF1: number;
  calibrationError: number;
}

export interface Request {
  job: Job;
  /** This job's own folder. */
  checkpoints: string;
}

export interface Result {
  files: Files;
  heldOut: HeldOut[];
}
