import { readSettings, UserError } from '@coursepulse/core';
import { type Judgements, parseJudgements, weigh } from '@coursepulse/course-evaluation';
import { activeTopicModel } from '@coursepulse/pipeline';
import { setWeights, type Warehouse } from '@coursepulse/warehouse';
import { figure, table } from '../comparison-report.js';
import { readMatrix } from '../matrix-file.js';
import type { StoreOptions } from '../options.js';
import { note, print } from '../output.js';
import { locate, withViews, withWarehouse } from '../store.js';

type Options = StoreOptions & { json?: boolean };

async function knownCriteria(warehouse: Warehouse): Promise<string[]> {
  const { model } = await activeTopicModel(readSettings().COURSEPULSE_THREADS, warehouse);
  await model.close();
  return [...model.topics, 'other_topics', 'forum_confusion', 'learning_progress'];
}

function show(weights: Record<string, number>, more: object, { json }: Options): Promise<void> {
  const rows = Object.entries(weights)
    .sort(([, a], [, b]) => b - a)
    .map(([name, weight]) => [name, figure(weight)]);
  return print(
    json ? [JSON.stringify({ weights, ...more })] : table([['criterion', 'weight'], ...rows]).slice(1),
  );
}

/** A name in the file stands for the criterion that differs from it only in case and spacing. */
function named({ criteria, matrix }: Judgements, known: string[]): Judgements {
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const names = criteria.map((name) => {
    const criterion = known.find((each) => plain(each) === plain(name));
    if (!criterion) throw new UserError(`${name} is not a criterion. They are: ${known.join(', ')}.`);
    return criterion;
  });
  if (new Set(names).size < names.length) throw new UserError('The matrix names a criterion twice.');
  return { criteria: names, matrix };
}

export default async function weights(file: string | undefined, options: Options): Promise<void> {
  if (!file) {
    const rows = await withViews(options, 'embedded', (warehouse) =>
      warehouse.query<{ criterion: string; weight: number }>('SELECT * FROM criterion_weights'),
    );
    return show(Object.fromEntries(rows.map(({ criterion, weight }) => [criterion, weight])), {}, options);
  }
  const judgements = parseJudgements(await readMatrix(file));
  // Contradictions are refused first, whatever the names.
  weigh(judgements);
  const result = await withWarehouse(locate(options), 'write', async (warehouse) => {
    const weighting = weigh(named(judgements, await knownCriteria(warehouse)));
    await setWeights(warehouse, weighting.weights);
    return weighting;
  });
  await show(
    result.weights,
    { eigenvalue: result.eigenvalue, consistency_ratio: result.consistencyRatio },
    options,
  );
  note(`The consistency ratio is ${figure(result.consistencyRatio)}. Every course has been scored again.`);
}
