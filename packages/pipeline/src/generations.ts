import type { Envelope } from '@coursepulse/events';

/** Raise this in a release that changes a bundled model or the preprocessing, so that new labels replace old. */
export const BUNDLED_GENERATION = 4;

export interface Active<Model> {
  model: Model;
  /** `BUNDLED_GENERATION`, plus the activation's number if the model is a user's. */
  generation: number;
}

/**
 * A record's generation is the sum over the workers that labelled it. While copies of a worker differ, no record
 * that an old model had a part in can then pass for one that is up to date.
 */
export function stamped(envelope: Envelope, generation: number): Envelope {
  const { version } = envelope;
  return { ...envelope, version: { ...version, generation: version.generation + generation } };
}
