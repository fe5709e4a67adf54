import type { SkillMastery } from '@coursepulse/events';
import { round, sigmoid } from '@coursepulse/inference';
import { type Answer, Catalogue, NO_DIFFICULTIES, type Question, type Skill, UNSEEN } from './catalogue.js';
import { Elo } from './elo.js';
import { type Design, type Probe, readOut } from './encoding.js';
import type { Recommender } from './recommender.js';
import type { Recurrence, Sequence } from './recurrence.js';
import { Steadier } from './steadier.js';

export interface Network {
  design: Design;
  /** Its share of the logit. Elo has the rest. */
  weight: number;
  onnx: Uint8Array;
}

/** What a model has made of one learner's attempts so far. It is never stored, and no other model reads it. */
export interface State {
  elo: Elo;
  memory: Float32Array;
  /** Only with a network. */
  steadier?: Steadier;
}

export interface Estimate {
  predicted: number;
  /** Why Elo alone made the prediction, or the empty string. */
  fallback: string;
  mastery: SkillMastery[];
}

export interface Traced {
  estimates: Estimate[];
  /** Mastery on each of the catalogue's axes after the last answer. */
  knowledge: Float64Array;
}

/** A probe, and whether the network may answer it. */
type Asked = Probe & { known: boolean };

const NO_MEMORY = new Float32Array(0);

/** Why the network cannot be asked a question, if so. The classic one never looks at the exercise. */
export function fallbackOf({ skills, exercise }: Question, classic = false): string {
  if (skills.some(({ axis }) => axis === UNSEEN)) return 'unseen skill';
  return exercise?.learners === 0 && !classic ? 'unseen exercise' : '';
}

/** Of logits. */
export function blend(elo: number, network: number, weight: number): number {
  return elo + weight * (network - elo);
}

/** Elo, perhaps blended with a DKT network. */
export class TracingModel {
  private recurrence?: Promise<Recurrence>;

  constructor(
    readonly version: string,
    readonly catalogue: Catalogue,
    readonly network?: Network,
    readonly recommender?: Recommender,
  ) {}

  start(): State {
    const elo = new Elo(this.catalogue);
    if (!this.network) return { elo, memory: NO_MEMORY };
    return { elo, memory: new Float32Array(2 * this.network.design.units), steadier: new Steadier() };
  }

  /** Predicts each answer from those before it, and moves each learner's state on. */
  async trace(learners: readonly { state: State; answers: readonly Answer[] }[]): Promise<Traced[]> {
    const sequences = learners.map(({ state, answers }) => this.sequence(state, answers));
    if (this.network) {
      const { onnx, design } = this.network;
      this.recurrence ??= import('./recurrence.js').then(({ Recurrence }) => Recurrence.open(onnx, design));
      await (await this.recurrence).run(sequences.filter(({ steps }) => steps.length > 0));
    } else {
      for (const sequence of sequences)
        for (let done = 0; done <= sequence.steps.length; done++) sequence.see(done, NO_MEMORY, 0);
    }
    return sequences.map(({ traced }) => traced);
  }

  /** Elo takes all the steps at once. The estimates are filled in as the network follows. */
  private sequence(
    { elo, memory, steadier }: State,
    answers: readonly Answer[],
  ): Sequence & { traced: Traced } {
    const typical = (skill: Skill): Asked => this.ask(elo, { skills: [skill] }, skill.axis !== UNSEEN);
    const steps = answers.map((answer) => {
      const question = this.catalogue.question(answer);
      const fallback = this === COLD_START ? 'no model' : fallbackOf(question, this.network?.design.classic);
      const asked = this.ask(elo, question, !fallback);
      const before = question.skills.map((skill) => elo.logit({ skills: [skill] }));
      elo.learn(question, answer.correct);
      const after = question.skills.map((skill, i) => ({
        skill,
        before: before[i]!,
        probe: typical(skill),
        evidence: elo.evidence(skill),
      }));
      return { asked, correct: answer.correct, fallback, after };
    });

    const estimates: Estimate[] = [];
    const axes = this.recommender ? this.catalogue.axes : [];
    const knowledge = new Float64Array(axes.length);
    const see = (done: number, outputs: Float32Array, at: number): void => {
      for (const { skill, before, probe, evidence } of steps[done - 1]?.after ?? []) {
        const estimate = this.logit(probe, outputs, at);
        const level = steadier?.level(skill, estimate, before, probe.features[0]!) ?? estimate;
        estimates[done - 1]!.mastery.push({ skill: skill.name, level: round(sigmoid(level)), evidence });
      }
      const next = steps[done];
      if (next)
        estimates.push({
          predicted: round(sigmoid(this.logit(next.asked, outputs, at))),
          fallback: next.fallback,
          mastery: [],
        });
      else axes.forEach((skill, i) => (knowledge[i] = sigmoid(this.logit(typical(skill), outputs, at))));
    };
    return { memory, steps, see, traced: { estimates, knowledge } };
  }

  private ask(elo: Elo, question: Question, known: boolean): Asked {
    const features = this.network ? elo.describe(question) : [elo.logit(question)];
    return { axes: question.skills.map(({ axis }) => axis), features, known };
  }

  private logit(probe: Asked, outputs: Float32Array, at: number): number {
    const elo = probe.features[0]!;
    if (!this.network || !probe.known) return elo;
    let sum = 0;
    const offset = readOut(
      this.network.design,
      probe,
      (output, weight) => (sum += weight * outputs[at + output]!),
    );
    return blend(elo, offset + sum, this.network.weight);
  }
}

export const COLD_START = new TracingModel('elo-cold-start', new Catalogue(NO_DIFFICULTIES));
