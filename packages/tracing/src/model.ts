import type { SkillMastery } from '@coursepulse/events';
import { round, sigmoid } from '@coursepulse/inference';
import { type Answer, Catalogue, NO_DIFFICULTIES, type Question, UNSEEN } from './catalogue.js';
import { Elo } from './elo.js';
import { type Design, type Probe, readOut } from './encoding.js';
import { inGroups } from './groups.js';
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
  /** Mastery on each of the catalogue's axes after the last answer. Only recommendations need it. */
  knowledge: Float64Array;
}

/** A probe, and whether the network may answer it. */
type Asked = Probe & { known: boolean };

const [NO_MEMORY, NO_KNOWLEDGE] = [new Float32Array(0), new Float64Array(0)];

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
  async trace(
    learners: readonly { state: State; answers: readonly Answer[] }[],
    withKnowledge = true,
  ): Promise<Traced[]> {
    const results = new Array<Traced>(learners.length);
    for (const group of inGroups(learners.map(({ answers }) => answers.length))) {
      const sequences = group.map((i) =>
        this.sequence(learners[i]!.state, learners[i]!.answers, withKnowledge),
      );
      await this.run(sequences);
      group.forEach((i, at) => (results[i] = sequences[at]!.traced));
    }
    return results;
  }

  private async run(sequences: Sequence[]): Promise<void> {
    if (this.network) {
      const { onnx, design } = this.network;
      this.recurrence ??= import('./recurrence.js').then(({ Recurrence }) => Recurrence.open(onnx, design));
      await (await this.recurrence).run(sequences.filter(({ steps }) => steps.length > 0));
    } else {
      for (const sequence of sequences)
        for (let done = 0; done <= sequence.steps.length; done++) sequence.see(done, NO_MEMORY, 0);
    }
  }

  /** Elo takes all the steps at once. The estimates are filled in as the network follows. */
  private sequence(
    { elo, memory, steadier }: State,
    answers: readonly Answer[],
    withKnowledge: boolean,
  ): Sequence & { traced: Traced } {
    const steps = answers.map((answer) => {
      const question = this.catalogue.question(answer);
      const fallback = this === COLD_START ? 'no model' : fallbackOf(question, this.network?.design.classic);
      const asked = this.ask(elo, question, !fallback);
      const after = question.skills.map((skill) => ({
        skill,
        before: elo.logit({ skills: [skill] }),
        probe: asked,
        evidence: 0,
      }));
      elo.learn(question, answer.correct);
      for (const each of after) {
        each.probe = this.ask(elo, { skills: [each.skill] }, each.skill.axis !== UNSEEN);
        each.evidence = elo.evidence(each.skill);
      }
      return { asked, correct: answer.correct, fallback, after };
    });

    const traced: Traced = { estimates: [], knowledge: NO_KNOWLEDGE };
    const see = (done: number, outputs: Float32Array, at: number): void => {
      if (done > 0) {
        traced.estimates[done - 1]!.mastery = steps[done - 1]!.after.map(
          ({ skill, before, probe, evidence }) => {
            const estimate = this.logit(probe, outputs, at);
            const level = steadier?.level(skill, estimate, before, probe.features[0]!) ?? estimate;
            return { skill: skill.name, level: round(sigmoid(level)), evidence };
          },
        );
      }
      const next = steps[done];
      if (next)
        traced.estimates.push({
          predicted: round(sigmoid(this.logit(next.asked, outputs, at))),
          fallback: next.fallback,
          mastery: [],
        });
      else if (withKnowledge && this.recommender) traced.knowledge = this.knowledge(elo, outputs, at);
    };
    return { memory, steps, see, traced };
  }

  /** A catalogue has many more axes than a learner has new answers, so this makes no object for each. */
  private knowledge(elo: Elo, outputs: Float32Array, at: number): Float64Array {
    const { axes } = this.catalogue;
    const knowledge = new Float64Array(axes.length);
    const question = { skills: [axes[0]!] };
    const probe = { axes: [0], features: elo.describe({ skills: [] }), known: true };
    for (let i = 0; i < axes.length; i++) {
      question.skills[0] = axes[i]!;
      probe.axes[0] = axes[i]!.axis;
      elo.describe(question, probe.features);
      knowledge[i] = sigmoid(this.logit(probe, outputs, at));
    }
    return knowledge;
  }

  private ask(elo: Elo, question: Question, known: boolean): Asked {
    const features = this.network ? elo.describe(question) : [elo.logit(question)];
    return { axes: question.skills.map(({ axis }) => axis), features, known };
  }

  private logit(probe: Asked, outputs: Float32Array, at: number): number {
    const elo = probe.features[0]!;
    if (!this.network || !probe.known) return elo;
    return blend(elo, readOut(this.network.design, probe, outputs, at), this.network.weight);
  }
}

export const COLD_START = new TracingModel('elo-cold-start', new Catalogue(NO_DIFFICULTIES));
