import type { Envelope } from '@coursepulse/events';

/** Raise this in a release that changes a bundled model or the preprocessing, so that new labels replace old. */
export const BUNDLED_GENERATION = 4;

export interface Active<Model> {
  model: Model;
  /** `BUNDLED_GENERATION`, plus the activation's number if the model is a user's. */
  generation: number;
}

/** A record's generation is that of the newest model that labelled it. */
export function stamped(envelope: Envelope, generation: number): Envelope {
  const { version } = envelope;
  return { ...envelope, version: { ...version, generation: Math.max(version.generation, generation) } };
}
