import { sum } from 'd3-array';
import type { LabeledPost } from '@coursepulse/events';
import { argmax, round } from '@coursepulse/inference';
import {
  type ByDimension,
  CALLS,
  type Flag,
  FLAGS,
  mapDimensions,
  URGENT_LEVEL,
  type Voice,
} from './names.js';

export interface Estimate {
  probabilities: Float64Array;
  prior: readonly number[];
  /** How far the choice of label favours rare classes: 0 takes the likeliest, and 1 ignores the prior. */
  tilt: number;
}

/** What is believed of a post, after one or more voices. */
export type Belief = ByDimension<Estimate>;

export type Dimensions = Pick<
  LabeledPost,
  | Flag
  | `${Flag}_probability`
  | 'urgency_1_7'
  | 'from_staff'
  | 'needs_response'
  | 'priority'
  | 'forum_confidence'
>;

export function classOf({ probabilities, prior, tilt }: Estimate): number {
  return argmax(probabilities.map((probability, k) => probability / prior[k]! ** tilt));
}

export function voiceOf(belief: Belief): Voice {
  return mapDimensions(belief, ({ probabilities }) => probabilities);
}

/** A voice taken at its word. */
export function beliefOf(voice: Voice): Belief {
  return mapDimensions(voice, (probabilities) => ({
    probabilities,
    prior: Array.from(probabilities, () => 1 / probabilities.length),
    tilt: 0,
  }));
}

/** Whether the post calls for a response, and how sure the strongest call makes that. */
export function decisionOf(belief: Belief): { needed: boolean; confidence: number } {
  const calls = CALLS.flatMap((name) => belief[name] ?? []);
  const strongest = Math.max(0, ...calls.map(({ probabilities }) => probabilities[1]!));
  const needed = calls.some((estimate) => classOf(estimate) === 1);
  return { needed, confidence: round(needed ? strongest : 1 - strongest) };
}

/** The mean level on the side of the scale that `urgent` names, so that the two never disagree. */
function levelOf({ probabilities }: Estimate, urgent: boolean): number {
  const side = probabilities.map((probability, k) =>
    k + 1 >= URGENT_LEVEL === urgent ? probability + 1e-9 : 0,
  );
  return Math.round(sum(side, (probability, k) => probability * (k + 1)) / sum(side));
}

/** What each call adds to the priority. An urgent post also gets the other half, so it outranks all that are not. */
const PRIORITY = { urgency: 0.25, staff_needed: 0.15, confusion: 0.06, question: 0.04 };

/** The published columns. The labels are null for a post that could not be read. */
export function dimensionsOf(belief: Belief | undefined, from_staff = false): Dimensions {
  const flags = Object.fromEntries(
    FLAGS.flatMap((name): [string, boolean | number | null][] => [
      [name, belief ? classOf(belief[name]!) === 1 : null],
      [`${name}_probability`, belief ? round(belief[name]!.probabilities[1]!) : null],
    ]),
  ) as Pick<Dimensions, Flag | `${Flag}_probability`>;
  if (!belief)
    return {
      ...flags,
      urgency_1_7: null,
      needs_response: null,
      priority: null,
      forum_confidence: null,
      from_staff,
    };

  const { needed, confidence } = decisionOf(belief);
  const calls = sum(CALLS, (name) => PRIORITY[name] * belief[name]!.probabilities[1]!);
  return {
    ...flags,
    urgency_1_7: levelOf(belief.urgency_1_7!, flags.urgency!),
    needs_response: needed && !from_staff,
    priority: round(Number(flags.urgency) / 2 + calls),
    forum_confidence: confidence,
    from_staff,
  };
}
