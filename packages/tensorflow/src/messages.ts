export type Progress =
  | { kind: 'note'; text: string }
  | { kind: 'start'; step: number; steps: number }
  | { kind: 'step'; step: number; loss: number }
  | {
      kind: 'epoch';
      epoch: number;
      epochs: number;
      loss: number;
      /** On held-out examples. */
      score: { name: string; value: number } | null;
      megabytes: number;
      tensors: number;
    };

/** What a task is given besides its input. */
export interface Run {
  report: (progress: Progress) => void;
  /** On abort, the task saves what it can and fails. */
  signal: AbortSignal;
}

/** What the trainer process is sent. Learners' data travels only here, and is never written to disk. */
export interface Request {
  task: string;
  input: unknown;
}

export type Reply = Progress | { kind: 'done'; result: unknown } | { kind: 'refused'; text: string };
