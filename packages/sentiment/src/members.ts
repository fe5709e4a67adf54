import { ALGORITHMS, type ClassifierName, smote, type State } from '@coursepulse/classifiers';
import { balancedWeights } from '@coursepulse/training';
import { Features, type FeatureSettings, type FeatureSpec } from './features.js';
import { fitFeatures } from './fit-features.js';
import type { Polarities } from './knowledgebase.js';
import type { Opinions } from './pool.js';
import type { Tagged } from './tagging.js';
import { type View, viewOf } from './view.js';

export interface MemberRecipe {
  features: FeatureSettings;
  lexicon?: Polarities;
  classifiers: readonly ClassifierName[];
  /** How rare classes are lifted. */
  balance: 'smote' | 'weights' | 'none';
  seed: number;
}

export interface MemberExample extends Tagged {
  label: number;
}

/** Classifiers that were trained on the same features. */
export interface TrainedMembers {
  features: FeatureSpec;
  states: Partial<Record<ClassifierName, State>>;
}

export async function trainMembers(
  examples: readonly MemberExample[],
  classes: number,
  recipe: MemberRecipe,
): Promise<TrainedMembers> {
  const features = fitFeatures(examples, recipe.features, recipe.lexicon);
  const weights = balancedWeights(
    examples.map(({ label }) => String(label)),
    recipe.balance === 'weights' ? 0.5 : 0,
  );
  const samples = examples.map(({ view, text, label }, i) => ({
    ...features.rowOf(view),
    text,
    label,
    weight: weights[i]!,
  }));
  const given = { samples, features: features.size, classes, seed: recipe.seed };
  const set = recipe.balance === 'smote' ? smote(given) : given;
  const states: TrainedMembers['states'] = {};
  for (const name of recipe.classifiers) states[name] = await ALGORITHMS[name].fit(set);
  return { features: features.spec, states };
}

export interface Members {
  /** By text, then by classifier, then by class. */
  probabilities(texts: readonly { text: string; view?: View }[]): Promise<Float64Array>;
  close(): Promise<void>;
}

export async function openMembers(
  { features: spec, states }: TrainedMembers,
  classes: number,
): Promise<Members> {
  const features = new Features(spec);
  const predictors = await Promise.all(
    (Object.entries(states) as [ClassifierName, State][]).map(async ([name, state]) =>
      ALGORITHMS[name].open(state, { features: features.size, classes }),
    ),
  );
  return {
    async probabilities(texts) {
      const samples = texts.map(({ text, view = viewOf(text) }) => {
        const { indices, values } = features.rowOf(view);
        return { indices, values, text };
      });
      const all = new Float64Array(texts.length * predictors.length * classes);
      for (const [member, predictor] of predictors.entries())
        (await predictor.predict(samples)).forEach((probabilities, i) =>
          all.set(probabilities, (i * predictors.length + member) * classes),
        );
      return all;
    },
    async close() {
      for (const predictor of predictors) await predictor.close?.();
    },
  };
}

/** One text's part of what `Members` said, by the names of the classifiers. */
export function opinionsOf(
  all: Float64Array,
  text: number,
  names: readonly string[],
  classes: number,
): Opinions {
  const opinions: Opinions = {};
  let at = text * names.length * classes;
  for (const name of names) opinions[name] = all.subarray(at, (at += classes));
  return opinions;
}

/**
 * What members that never saw an example say of it. Features, the knowledgebase and SMOTE are all fitted inside
 * each training fold. An example whose fold is undefined is always trained on, and gets no opinions.
 */
export async function outOfFold(
  examples: readonly MemberExample[],
  folds: readonly (number | undefined)[],
  classes: number,
  recipe: MemberRecipe,
): Promise<Opinions[]> {
  const opinions = examples.map((): Opinions => ({}));
  for (const fold of new Set(folds)) {
    if (fold === undefined) continue;
    const tested = [...examples.keys()].filter((i) => folds[i] === fold);
    const members = await openMembers(
      await trainMembers(
        examples.filter((_, i) => folds[i] !== fold),
        classes,
        recipe,
      ),
      classes,
    );
    const said = await members.probabilities(tested.map((i) => examples[i]!)).finally(() => members.close());
    tested.forEach((i, at) => (opinions[i] = opinionsOf(said, at, recipe.classifiers, classes)));
  }
  return opinions;
}
