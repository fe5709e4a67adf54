import { dot } from '@coursepulse/inference';

/** The mean knowledge of a group of similar training learners. */
export interface Prototype {
  learners: number;
  knowledge: number[];
}

/** The most prototypes that one learner's group is drawn from. */
const NEAREST = 8;

/** Finds similar learners among a bounded, frozen set, so that neither cost nor result depends on who else is traced. */
export class Neighbours {
  private readonly prototypes: { learners: number; knowledge: Float64Array; length: number }[];

  constructor(
    prototypes: readonly Prototype[],
    private readonly threshold: number,
  ) {
    this.prototypes = prototypes.map(({ learners, knowledge: values }) => {
      const knowledge = Float64Array.from(values);
      return { learners, knowledge, length: Math.sqrt(dot(knowledge, knowledge)) };
    });
  }

  /** The mean knowledge of the nearest learners whose cosine reaches the threshold, if there are any. */
  groupOf(own: Float64Array): Float64Array | undefined {
    const length = Math.sqrt(dot(own, own));
    const similar = this.prototypes
      .map((prototype) => ({
        prototype,
        cosine: dot(own, prototype.knowledge) / (length * prototype.length),
      }))
      .filter(({ cosine }) => cosine >= this.threshold)
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, NEAREST);
    if (similar.length === 0) return undefined;
    const total = similar.reduce((sum, { prototype }) => sum + prototype.learners, 0);
    const group = new Float64Array(own.length);
    for (const {
      prototype: { learners, knowledge },
    } of similar)
      for (let i = 0; i < group.length; i++) group[i]! += (learners / total) * knowledge[i]!;
    return group;
  }
}
