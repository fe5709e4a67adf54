import { SENTIMENTS } from '@coursepulse/sentiment/names';

const YES_NO = ['no', 'yes'] as const;

/** Each dimension's classes. The chain decides them in this order, from the plainest to the most dependent. */
export const CLASSES = {
  question: YES_NO,
  opinion: YES_NO,
  answer: YES_NO,
  confusion: YES_NO,
  staff_needed: YES_NO,
  sentiment: SENTIMENTS,
  urgency: YES_NO,
  urgency_1_7: ['1', '2', '3', '4', '5', '6', '7'],
} as const satisfies Record<string, readonly string[]>;

export type Dimension = keyof typeof CLASSES;
export const DIMENSIONS = Object.keys(CLASSES) as Dimension[];
export type ByDimension<T> = Partial<Record<Dimension, T>>;

export const FLAGS = ['question', 'answer', 'opinion', 'confusion', 'urgency', 'staff_needed'] as const;
export type Flag = (typeof FLAGS)[number];

/** Any of these means that a post needs a response. */
export const CALLS = ['question', 'confusion', 'urgency', 'staff_needed'] as const;

/** The six that the paper's mean is taken over. */
export const PAPER_DIMENSIONS = [
  'question',
  'answer',
  'opinion',
  'sentiment',
  'confusion',
  'urgency',
] as const;

/** The lowest level that counts as urgent. */
export const URGENT_LEVEL = 4;

export const RULES = ['product', 'sum', 'max', 'min', 'median'] as const;
export type Rule = (typeof RULES)[number];

/** What one model says of a post: class probabilities, for the dimensions that it knows. */
export type Voice = ByDimension<Float64Array>;

/** A post's true classes, as places in `CLASSES`. Any may be missing. */
export type Truth = ByDimension<number>;

export function entriesOf<T>(values: ByDimension<T>): [Dimension, T][] {
  return DIMENSIONS.flatMap((name): [Dimension, T][] =>
    values[name] === undefined ? [] : [[name, values[name]]],
  );
}

/** A dimension that `change` gives nothing for is left out. */
export function mapDimensions<T, U>(
  values: ByDimension<T>,
  change: (value: T, name: Dimension) => U | undefined,
): ByDimension<U> {
  const changed: ByDimension<U> = {};
  for (const [name, value] of entriesOf(values)) {
    const result = change(value, name);
    if (result !== undefined) changed[name] = result;
  }
  return changed;
}
