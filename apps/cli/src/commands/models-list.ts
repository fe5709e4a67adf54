import { familyOf, stacksOf } from '@coursepulse/pipeline';
import { activations, publishedModels } from '@coursepulse/warehouse';
import { placeName } from '../model-places.js';
import type { StoreOptions } from '../options.js';
import { columns, note, print } from '../output.js';
import { withViews } from '../store.js';

export default async function list(options: StoreOptions & { json?: boolean }): Promise<void> {
  const [history, published] = await withViews(options, 'embedded', (warehouse) =>
    Promise.all([activations(warehouse), publishedModels(warehouse)]),
  );
  const inUse = stacksOf(history).map((stack) => stack.at(-1)!);
  const events = [
    ...history
      .filter(({ model }) => model)
      .map(({ model, task, activated_at: at }) => ({
        id: model,
        task: familyOf(task),
        at,
        state: 'retired',
      })),
    ...published.map(({ digest, family, published_at: at }) => ({
      id: digest,
      task: family,
      at,
      state: 'published',
    })),
  ];
  const models = [...Map.groupBy(events, ({ id, task }) => id + task).values()]
    .map((own) => {
      const { id, task, state } = own[0]!;
      const places = inUse.filter((top) => top.model === id && familyOf(top.task) === task);
      const added_at = own.map(({ at }) => at).sort()[0]!;
      return {
        id,
        task,
        state: places.length > 0 ? 'active' : state,
        added_at,
        active_for: [...new Set(places.map(placeName))],
      };
    })
    .sort((a, b) => b.added_at.localeCompare(a.added_at));
  if (models.length === 0) {
    note('This store has only the bundled models.');
    return;
  }
  await print(
    options.json
      ? models.map((model) => JSON.stringify(model))
      : columns([
          ['id', 'task', 'state', 'added (UTC)', 'active for'],
          ...models.map(({ id, task, state, added_at, active_for }) => [
            id,
            task,
            state,
            added_at.slice(0, 16),
            active_for.join(', '),
          ]),
        ]),
  );
}
