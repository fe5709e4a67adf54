import type { Trial } from '@coursepulse/sentiment/pool';
import { MIN_HELD_OUT } from '@coursepulse/training';
import { fitReliability, fuse, type Fusion, withRule } from '../fusion.js';
import { fused, type Stage } from '../model.js';
import {
  type ByDimension,
  CLASSES,
  type Dimension,
  mapDimensions,
  type Rule,
  type Truth,
  type Voice,
} from '../names.js';
import type { Guess } from './scores.js';
import { fitTilt } from './tilt.js';

/** A post as two voices that never saw it heard it. */
export interface Heard {
  truth: Truth;
  local: Voice;
  second: Voice;
}

export function trialsOf(heard: readonly Heard[]): ByDimension<Trial[]> {
  return mapDimensions<unknown, Trial[]>(CLASSES, (_, name) => {
    const trials = heard.flatMap(
      ({ truth: { [name]: label }, local: { [name]: local }, second: { [name]: second } }) =>
        label !== undefined && local && second ? [{ opinions: { second, local }, label, weight: 1 }] : [],
    );
    return trials.length >= MIN_HELD_OUT ? trials : undefined;
  });
}

export function guessesOf(stage: Stage, heard: readonly Heard[]): Guess[] {
  return heard.map(({ truth, local, second }) => ({ truth, belief: fused(stage, local, second) }));
}

/** Completes each dimension's fusion with its tilt. */
export function stageOf(
  trials: ByDimension<Trial[]>,
  fusionOf: (trials: Trial[], name: Dimension) => Fusion,
): Stage {
  return mapDimensions(trials, (some, name) => {
    const fusion = fusionOf(some, name);
    return {
      ...fusion,
      tilt: fitTilt(
        some.map(({ opinions }) => fuse(fusion, opinions)),
        fusion.prior,
      ),
    };
  });
}

export function fitStage(heard: readonly Heard[], rule: Rule): Stage {
  return stageOf(trialsOf(heard), (trials, name) =>
    withRule(fitReliability(trials, CLASSES[name].length), rule, trials),
  );
}
