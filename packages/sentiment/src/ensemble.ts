import { argmax } from '@coursepulse/inference';
import { type Members, opinionsOf, type TrainedMembers } from './members.js';
import { type Sentiment, SENTIMENTS } from './names.js';
import { type Opinions, type Pool, pooled, voted } from './pool.js';
import { threadedMembers } from './threaded-members.js';

export interface TrainedEnsemble {
  /** All three, or negative and positive. */
  classes: Sentiment[];
  /** Without one, the members vote. */
  pool?: Pool;
  members?: TrainedMembers;
}

/** A text, and what other models have said of it, in the order of `SENTIMENTS`. The first of them leads. */
export interface Heard {
  text: string;
  voices: Opinions;
}

export interface Verdict {
  /** In the order of `SENTIMENTS`. */
  probabilities: Float64Array;
  votes: Record<string, Sentiment>;
}

/** Voices as an ensemble with these classes hears them. */
export function narrowed(voices: Opinions, classes: readonly Sentiment[]): Opinions {
  if (classes.length === SENTIMENTS.length) return voices;
  const sides = ([negative = 0, , positive = 0]: Float64Array): Float64Array =>
    Float64Array.of(negative, positive).map((side) => (side + 1e-9) / (negative + positive + 2e-9));
  return Object.fromEntries(Object.entries(voices).map(([name, voice]) => [name, sides(voice)]));
}

/** Combines other models' voices with classifiers of its own. */
export class Ensemble {
  private constructor(
    private readonly trained: TrainedEnsemble,
    private readonly members?: Members,
  ) {}

  /** Large calls are shared among `threads`. */
  static async open(trained: TrainedEnsemble, threads = 0): Promise<Ensemble> {
    const { members, classes } = trained;
    return new Ensemble(trained, members && (await threadedMembers(members, classes.length, threads)));
  }

  async judge(texts: readonly Heard[]): Promise<Verdict[]> {
    const { members, classes } = this.trained;
    const [said, names] = [await this.members?.probabilities(texts), Object.keys(members?.states ?? {})];
    return texts.map(({ voices }, i) =>
      this.verdict(voices, said ? opinionsOf(said, i, names, classes.length) : {}),
    );
  }

  async close(): Promise<void> {
    await this.members?.close();
  }

  private verdict(voices: Opinions, own: Opinions): Verdict {
    const { classes, pool } = this.trained;
    const votes: Verdict['votes'] = {};
    for (const name in pool?.weights ?? own) {
      votes[name] = name in own ? classes[argmax(own[name]!)]! : SENTIMENTS[argmax(voices[name]!)]!;
    }
    const result = pool ? pooled(pool, { ...narrowed(voices, classes), ...own }) : voted(own);
    if (classes.length === SENTIMENTS.length) return { probabilities: result, votes };
    // Stars, and labels with two values, teach nothing about neutral text. A pool leaves that to its leading voice.
    const neutral = pool ? Object.values(voices)[0]![1]! : 0;
    return {
      probabilities: Float64Array.of((1 - neutral) * result[0]!, neutral, (1 - neutral) * result[1]!),
      votes,
    };
  }
}
