import { bisectLeft, mean } from 'd3-array';
import type { Recommendation } from '@coursepulse/events';
import { logit, round, sigmoid } from '@coursepulse/inference';
import type { Catalogue, Exercise, Question } from './catalogue.js';
import type { Elo } from './elo.js';
import { Neighbours, type Prototype } from './neighbours.js';

export interface Policy {
  /** The least cosine between the knowledge vectors of similar learners. */
  similarity: number;
  /** The share of a learner's own knowledge in the blend with the group's. */
  ownShare: number;
  /** The least and the most predicted success. */
  band: [number, number];
  count: number;
}

/** The stored form. */
export interface Recommending {
  policy: Policy;
  prototypes: Prototype[];
  /** The exercises on offer in each course, the most used first. */
  courses: [course: string, exercises: [id: string, ...skills: string[]][]][];
}

interface Offer extends Question {
  id: string;
  exercise: Exercise;
  /** Logits by which it is harder than a typical exercise on its axes. */
  hardness: number;
}

/** The exercises that lie on the same axes, from easiest to hardest. */
interface Shelf {
  axes: number[];
  offers: Offer[];
  hardnesses: number[];
}

/** A learner's knowledge, that of similar learners, and the blend of the two. */
export interface Standing {
  own: Float64Array;
  group?: Float64Array;
  blended: Float64Array;
}

function meanOver(axes: readonly number[], values: Float64Array): number {
  let sum = 0;
  for (const axis of axes) sum += values[axis]!;
  return sum / axes.length;
}

/** DKT-CF: exercises whose predicted success, by a blend of own and similar learners' knowledge, lies in a band. */
export class Recommender {
  readonly policy: Policy;
  private readonly neighbours: Neighbours;
  private readonly shelves = new Map<string, Shelf[]>();

  constructor(
    private readonly catalogue: Catalogue,
    { policy, prototypes, courses }: Recommending,
  ) {
    this.policy = policy;
    this.neighbours = new Neighbours(prototypes, policy.similarity);
    for (const [course, exercises] of courses) {
      const offers = exercises.map(([id, ...skills]): Offer => {
        const question = catalogue.question({ exercise_id: id, skills, correct: 0 });
        return {
          id,
          skills: question.skills,
          exercise: question.exercise!,
          hardness: this.hardnessOf(question),
        };
      });
      const axesOf = ({ skills }: Offer): number[] => skills.map(({ axis }) => axis).sort((a, b) => a - b);
      const shelves = [...Map.groupBy(offers, (offer) => axesOf(offer).join()).values()].map((shelf) => {
        shelf.sort((a, b) => a.hardness - b.hardness);
        return { axes: axesOf(shelf[0]!), offers: shelf, hardnesses: shelf.map(({ hardness }) => hardness) };
      });
      this.shelves.set(course, shelves);
    }
  }

  standing(own: Float64Array, ownShare: number = this.policy.ownShare): Standing {
    const group = this.neighbours.groupOf(own);
    if (!group) return { own, blended: own };
    const blended = new Float64Array(own.length);
    for (let i = 0; i < own.length; i++) blended[i] = ownShare * own[i]! + (1 - ownShare) * group[i]!;
    return { own, group, blended };
  }

  /** The predicted success at a question whose skills are all known. */
  success({ blended }: Standing, question: Question): number {
    return sigmoid(
      logit(
        meanOver(
          question.skills.map(({ axis }) => axis),
          blended,
        ),
      ) - this.hardnessOf(question),
    );
  }

  /** Skills that the learner has begun come first, the weakest first, and then the course's most used. Each gets a turn. */
  recommend(course: string, elo: Elo, knowledge: Float64Array): Recommendation[] {
    const standing = this.standing(knowledge);
    const begun: { shelf: Shelf; level: number }[] = [];
    const others: Shelf[] = [];
    for (const shelf of this.shelves.get(course) ?? []) {
      if (shelf.axes.every((axis) => elo.evidence(this.catalogue.axes[axis]!) > 0))
        begun.push({ shelf, level: meanOver(shelf.axes, knowledge) });
      else others.push(shelf);
    }
    const weakestFirst = begun.sort((a, b) => a.level - b.level).map(({ shelf }) => shelf);

    const chosen: Recommendation[] = [];
    for (const tier of [weakestFirst, others]) {
      const again: Iterator<Offer, undefined>[] = [];
      for (let turn = 0; turn < tier.length + again.length; turn++) {
        if (chosen.length === this.policy.count) return chosen;
        const offers =
          turn < tier.length ? this.inBand(tier[turn]!, standing, elo) : again[turn - tier.length]!;
        const { value: offer } = offers.next();
        if (!offer) continue;
        chosen.push(this.explained(offer, standing, elo));
        again.push(offers);
      }
    }
    return chosen;
  }

  private hardnessOf({ skills, exercise }: Question): number {
    return (
      (exercise?.difficulty ?? 0) +
      mean(skills, ({ difficulty, axis }) => difficulty - this.catalogue.axes[axis]!.difficulty)!
    );
  }

  /** A shelf's unsolved exercises in the band, from its middle outward. */
  private *inBand(
    { axes, offers, hardnesses }: Shelf,
    { blended }: Standing,
    elo: Elo,
  ): Generator<Offer, undefined> {
    const [low, high] = this.policy.band;
    const strength = logit(meanOver(axes, blended));
    const [easiest, ideal, hardest] = [
      strength - logit(high),
      strength - logit((low + high) / 2),
      strength - logit(low),
    ];
    for (let above = bisectLeft(hardnesses, ideal), below = above - 1; ;) {
      const up =
        above < offers.length && hardnesses[above]! <= hardest ? hardnesses[above]! - ideal : Infinity;
      const down = below >= 0 && hardnesses[below]! >= easiest ? ideal - hardnesses[below]! : Infinity;
      if (Math.min(up, down) === Infinity) return;
      const offer = offers[up <= down ? above++ : below--]!;
      if (!elo.hasSolved(offer.exercise)) yield offer;
    }
  }

  private explained(offer: Offer, standing: Standing, elo: Elo): Recommendation {
    const axes = offer.skills.map(({ axis }) => axis);
    const skills = offer.skills.map(({ name }) => name);
    const percent = (levels: Float64Array): string => `${Math.round(100 * meanOver(axes, levels))}%`;
    const verb = offer.skills.every((skill) => elo.evidence(skill) > 0) ? 'Practises' : 'Introduces';
    const others = standing.group
      ? `similar learners at ${percent(standing.group)}`
      : 'no learners are similar';
    return {
      exercise_id: offer.id,
      skills,
      predicted: round(this.success(standing, offer)),
      reason: `${verb} ${skills.join(' and ')}: the learner is now at ${percent(standing.own)}, and ${others}.`,
    };
  }
}
