import { mean, sum } from 'd3-array';
import type { Answer } from '../catalogue.js';
import type { History } from '../training/histories.js';

const [MAX_LEARNERS, NEAREST] = [5_000, 40];

/** The credit of each exercise's first attempt. */
export function firstCredits(answers: readonly Answer[]): Map<string, number> {
  return new Map(answers.toReversed().map(({ exercise_id, correct }) => [exercise_id, correct]));
}

/** User-based collaborative filtering over the learner × exercise matrix. It knows nothing of skills or order. */
export class UserCf {
  private readonly exercises = new Map<
    string,
    { usual: number; answers: { learner: number; credit: number }[] }
  >();
  private readonly usual: number;
  private readonly lengths: number[];

  constructor(histories: readonly History[]) {
    const rows = histories.slice(0, MAX_LEARNERS).map(({ answers }) => [...firstCredits(answers)]);
    const cells = rows.flatMap((row, learner) => row.map(([id, credit]) => ({ id, learner, credit })));
    this.usual = mean(cells, ({ credit }) => credit) ?? 0.5;
    for (const [id, answers] of Map.groupBy(cells, (cell) => cell.id))
      this.exercises.set(id, {
        usual: (sum(answers, ({ credit }) => credit) + 2 * this.usual) / (answers.length + 2),
        answers,
      });
    this.lengths = rows.map((row) =>
      Math.sqrt(sum(row, ([id, credit]) => (credit - this.exercises.get(id)!.usual) ** 2)),
    );
  }

  /** Predicts from the learners who tried an exercise and are nearest by the cosine of centred credits. */
  predictor(past: readonly Answer[]): (exercise: string) => number {
    const products = new Float64Array(this.lengths.length);
    let squares = 0;
    for (const [id, own] of firstCredits(past)) {
      const { usual = this.usual, answers = [] } = this.exercises.get(id) ?? {};
      squares += (own - usual) ** 2;
      for (const { learner, credit } of answers) products[learner]! += (own - usual) * (credit - usual);
    }
    const cosines = products.map(
      (product, learner) => product / (Math.sqrt(squares) * this.lengths[learner]! || 1),
    );
    return (id) => {
      const { usual = this.usual, answers = [] } = this.exercises.get(id) ?? {};
      const nearest = answers
        .filter(({ learner }) => cosines[learner]! > 0)
        .sort((a, b) => cosines[b.learner]! - cosines[a.learner]!)
        .slice(0, NEAREST);
      // A few weak neighbours move it only part of the way from the exercise's mean.
      return (
        usual +
        sum(nearest, ({ learner, credit }) => cosines[learner]! * (credit - usual)) /
          (sum(nearest, ({ learner }) => cosines[learner]) + 0.25)
      );
    };
  }
}
