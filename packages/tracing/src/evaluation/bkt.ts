import { type Answer, skillsOf } from '../catalogue.js';
import type { History } from '../training/histories.js';

interface Parameters {
  prior: number;
  learn: number;
  guess: number;
  slip: number;
}

const START: Parameters = { prior: 0.4, learn: 0.15, guess: 0.25, slip: 0.1 };
const ROUNDS = 30;

const success = ({ guess, slip }: Parameters, known: number): number =>
  known * (1 - slip) + (1 - known) * guess;

/** The chance of this credit from a learner who knows the skill, and from one who does not. */
function likelihoods({ guess, slip }: Parameters, credit: number): [number, number] {
  return [(1 - slip) ** credit * slip ** (1 - credit), guess ** credit * (1 - guess) ** (1 - credit)];
}

/** The chance that the skill was known at an answer, given that answer. */
function posterior(parameters: Parameters, known: number, credit: number): number {
  const [ifKnown, ifNot] = likelihoods(parameters, credit);
  return (known * ifKnown) / (known * ifKnown + (1 - known) * ifNot);
}

const afterLearning = ({ learn }: Parameters, known: number): number => known + (1 - known) * learn;

/** One round of Baum and Welch's algorithm, with one pseudo-observation of the starting values. */
function improve(parameters: Parameters, sequences: readonly number[][]): Parameters {
  const hits = { ...START };
  const totals = { prior: 1, learn: 1, guess: 1, slip: 1 };
  const count = (name: keyof Parameters, hit: number, total: number): void => {
    hits[name] += hit;
    totals[name] += total;
  };
  for (const credits of sequences) {
    let known = parameters.prior;
    const filtered = credits.map((credit) => {
      const now = posterior(parameters, known, credit);
      known = afterLearning(parameters, now);
      return now;
    });
    let later = filtered.at(-1)!;
    for (let t = credits.length - 1; t >= 0; t--) {
      // Nothing is forgotten, so a skill that is known now is known next.
      const now =
        t === credits.length - 1 ? later : (later * filtered[t]!) / afterLearning(parameters, filtered[t]!);
      if (t < credits.length - 1) count('learn', later - now, 1 - now);
      count('slip', now * (1 - credits[t]!), now);
      count('guess', (1 - now) * credits[t]!, 1 - now);
      later = now;
    }
    count('prior', later, 1);
  }
  return {
    prior: hits.prior / totals.prior,
    learn: hits.learn / totals.learn,
    guess: hits.guess / totals.guess,
    slip: hits.slip / totals.slip,
  };
}

/** Bayesian knowledge tracing (Corbett and Anderson), with four parameters for each skill. */
export class Bkt {
  readonly skills = new Map<string, Parameters>();

  constructor(histories: readonly History[]) {
    const sequences = histories.flatMap(({ answers }) => [
      ...Map.groupBy(
        answers.flatMap((answer) => skillsOf(answer).map((skill) => ({ skill, credit: answer.correct }))),
        ({ skill }) => skill,
      ),
    ]);
    for (const [skill, learners] of Map.groupBy(sequences, ([name]) => name)) {
      const credits = learners.map(([, answers]) => answers.map(({ credit }) => credit));
      let parameters = START;
      for (let round = 0; round < ROUNDS; round++) parameters = improve(parameters, credits);
      this.skills.set(skill, parameters);
    }
  }

  /** The chance of each answer from those before it: the mean over its skills. */
  predict(answers: readonly Answer[]): number[] {
    const state = new Map<string, number>();
    return answers.map((answer) => {
      const skills = skillsOf(answer);
      return skills.reduce((total, skill) => {
        const parameters = this.skills.get(skill) ?? START;
        const known = state.get(skill) ?? parameters.prior;
        state.set(skill, afterLearning(parameters, posterior(parameters, known, answer.correct)));
        return total + success(parameters, known) / skills.length;
      }, 0);
    });
  }
}
