import type { Warehouse } from './warehouse.js';

export type Task = 'topic' | 'tracing' | 'keywords' | `forum-${string}` | `sentiment-${string}`;

export interface ActiveModel {
  /** Counts all activations in this warehouse from 1. */
  activation: number;
  /** Both are empty for a model that serves every course. */
  org_id: string;
  course_id: string;
  file: Buffer;
}

export async function activeModels(warehouse: Warehouse, task: Task): Promise<ActiveModel[]> {
  const rows = await warehouse.query<Omit<ActiveModel, 'file'> & { file_base64: string }>(
    `SELECT activation, org_id, course_id, file_base64 FROM model_activations WHERE task = {task:String}
     ORDER BY activation DESC, activated_at DESC LIMIT 1 BY org_id, course_id`,
    { task },
  );
  return rows.map(({ file_base64, ...model }) => ({ ...model, file: Buffer.from(file_base64, 'base64') }));
}

/** Stores models and makes them the ones in use, all or none. */
export async function activateModels(
  warehouse: Warehouse,
  task: Task,
  models: Omit<ActiveModel, 'activation'>[],
): Promise<void> {
  const [last] = await warehouse.query<{ activation: number }>(
    'SELECT max(activation) AS activation FROM model_activations',
  );
  const activation = (last?.activation ?? 0) + 1;
  await warehouse.insert(
    'model_activations',
    ['activation', 'task', 'org_id', 'course_id', 'file_base64'],
    models.map(({ org_id, course_id, file }) => [
      activation,
      task,
      org_id,
      course_id,
      file.toString('base64'),
    ]),
  );
}
