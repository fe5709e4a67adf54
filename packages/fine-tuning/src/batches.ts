import { range, shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import type { Tokenise } from '@coursepulse/inference';
import { balancedWeights } from '@coursepulse/training';
import type { Job } from './job.js';

/** Rows are sorted by length within this many batches, which leaves little padding and still mixes them. */
const BATCHES_PER_POOL = 50;

/** One window of an example. A long text gives several, which share its weight. */
export interface Row {
  ids: number[];
  repeats: number;
  /** For each output that it has a label for: the label's place among all logits, and the weight of its loss. */
  targets: { output: number; logit: number; weight: number }[];
}

export async function rowsOf(
  { examples, outputs, settings }: Job,
  tokenise: Tokenise,
  heldOut: boolean,
): Promise<Row[]> {
  const chosen = examples.filter((example) => Boolean(example.heldOut) === heldOut);
  const targets = chosen.map((): Row['targets'] => []);
  let offset = 0;
  outputs.forEach(({ name, labels }, output) => {
    const members = range(chosen.length).filter((i) => name in chosen[i]!.labels);
    const given = members.map((i) => chosen[i]!.labels[name]!);
    balancedWeights(given, settings.balance).forEach((weight, at) => {
      targets[members[at]!]!.push({ output, logit: offset + labels.indexOf(given[at]!), weight });
    });
    chosen.forEach(({ shares }, i) => {
      shares?.[name]?.forEach((weight, k) => targets[i]!.push({ output, logit: offset + k, weight }));
    });
    offset += labels.length;
  });

  return (await tokenise(chosen.map(({ text }) => text))).flatMap((windows, i) => {
    const { repeats = 1, weight = 1 } = chosen[i]!;
    const shared = targets[i]!.map((target) => ({
      ...target,
      weight: (target.weight * weight) / windows.length,
    }));
    return windows.map((ids) => ({ ids, repeats, targets: shared }));
  });
}

function chunks<T>(items: T[], size: number): T[][] {
  return range(0, items.length, size).map((at) => items.slice(at, at + size));
}

/** Groups rows of like length, so that no group has more than `tokens` once it is padded. */
export function withinTokens(rows: Row[], tokens: number): Row[][] {
  const groups: Row[][] = [];
  for (const row of rows.toSorted((a, b) => b.ids.length - a.ids.length)) {
    const last = groups.at(-1);
    if (last && (last.length + 1) * last[0]!.ids.length <= tokens) last.push(row);
    else groups.push([row]);
  }
  return groups;
}

function byLength(rows: Row[], batchSize: number): Row[][] {
  return chunks(
    rows.toSorted((a, b) => a.ids.length - b.ids.length),
    batchSize,
  );
}

/** The batches of one epoch, counted from 0. They depend on nothing but the arguments. */
export function epochBatches(rows: Row[], epoch: number, batchSize: number, seed: number): Row[][] {
  // A row that is shown every other epoch takes turns with its neighbours, and is never drawn twice running.
  const shownBy = (epochs: number, i: number): number =>
    Math.floor(epochs * rows[i]!.repeats + ((i * 0.618034) % 1));
  const shown = rows.flatMap((row, i) => new Array<Row>(shownBy(epoch + 1, i) - shownBy(epoch, i)).fill(row));
  const shuffle = shuffler(randomLcg(seed * 1_000 + epoch));
  return shuffle(
    chunks(shuffle(shown), BATCHES_PER_POOL * batchSize).flatMap((pool) => byLength(pool, batchSize)),
  );
}
