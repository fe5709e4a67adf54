import type { Files } from '@coursepulse/inference';
import type { Job } from './job.js';

export type Progress =
  | { kind: 'note'; text: string }
  | { kind: 'start'; step: number; steps: number }
  | { kind: 'step'; step: number; loss: number }
  | {
      kind: 'epoch';
      epoch: number;
      epochs: number;
      loss: number;
      score: number | null;
      megabytes: number;
      tensors: number;
    };

/** How the exported model did on an output's held-out examples. */
export interface HeldOut {
  output: string;
  rows: number;
  accuracy: number;
  macroF1: number;
  calibrationError: number;
}

/** What the trainer process is sent. Learner text travels only here, and is never written to disk. */
export interface Request {
  job: Job;
  checkpoints: string;
}

export type Reply =
  Progress | { kind: 'done'; files: Files; heldOut: HeldOut[] } | { kind: 'refused'; text: string };
