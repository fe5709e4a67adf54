import type { Course } from '@coursepulse/core';
import type { Warehouse } from './warehouse.js';

export type Task = 'topic' | 'tracing' | 'keywords' | `forum-${string}` | `sentiment-${string}`;

/** Its organisation and course are empty if it serves every course. */
export interface ActiveModel extends Course {
  /** Counts all activations in this warehouse from 1. */
  activation: number;
  /** Empty after a rollback to the bundled model. */
  file: Buffer;
}

export interface Activation extends Course {
  activation: number;
  task: Task;
  /** 12 hex digits of the model's digest; empty for the bundled one. */
  model: string;
  is_rollback: boolean;
  activated_at: string;
}

/** An activation holds a small model itself, or this and the digest of a model directory in `model_files`. */
export const DIRECTORY = 'directory/1:';

async function modelsWhere(warehouse: Warehouse, rest: string, params: object): Promise<ActiveModel[]> {
  const rows = await warehouse.query<Omit<ActiveModel, 'file'> & { file_base64: string }>(
    `SELECT activation, org_id, course_id, file_base64 FROM model_activations WHERE ${rest}`,
    { ...params },
  );
  return rows.map(({ file_base64, ...model }) => ({ ...model, file: Buffer.from(file_base64, 'base64') }));
}

export function activeModels(warehouse: Warehouse, task: Task): Promise<ActiveModel[]> {
  const latest = 'ORDER BY activation DESC, activated_at DESC LIMIT 1 BY org_id, course_id';
  return modelsWhere(warehouse, `task = {task:String} ${latest}`, { task });
}

/** Every model that the task has ever had. */
export function pastModels(warehouse: Warehouse, task: Task): Promise<ActiveModel[]> {
  return modelsWhere(warehouse, 'task = {task:String}', { task });
}

export async function fileOfActivation(warehouse: Warehouse, which: Activation): Promise<Buffer> {
  const same = ['task', 'org_id', 'course_id']
    .map((column) => `${column} = {${column}:String}`)
    .join(' AND ');
  const [model] = await modelsWhere(warehouse, `activation = {activation:UInt32} AND ${same}`, which);
  return model!.file;
}

/** Oldest first. */
export function activations(warehouse: Warehouse): Promise<Activation[]> {
  return warehouse.query(
    `WITH base64Decode(file_base64) AS file
     SELECT activation, task, org_id, course_id, is_rollback, activated_at,
       multiIf(file = '', '', startsWith(file, '${DIRECTORY}'), right(file, 12), left(lower(hex(SHA256(file))), 12)) AS model
     FROM model_activations ORDER BY activation, activated_at, task, org_id, course_id`,
  );
}

/** The latest activation of the tasks that start with one of these names, and a count that rises with each. */
export async function activationMark(
  warehouse: Warehouse,
  tasks: readonly string[],
): Promise<{ latest: number; count: number }> {
  const [mark] = await warehouse.query<{ latest: number; count: number }>(
    `SELECT max(activation) AS latest, toFloat64(count()) AS count FROM model_activations
     WHERE arrayExists(name -> startsWith(task, name), {tasks:Array(String)})`,
    { tasks },
  );
  return mark!;
}

export type Choice = Course & { task: Task; file: Buffer };

/** Stores models and makes them the ones in use, all or none. */
export async function activateModels(
  warehouse: Warehouse,
  choices: readonly Choice[],
  isRollback = false,
): Promise<void> {
  const { latest } = await activationMark(warehouse, ['']);
  await warehouse.insert(
    'model_activations',
    ['activation', 'task', 'org_id', 'course_id', 'file_base64', 'is_rollback'],
    choices.map(({ task, org_id, course_id, file }) => [
      latest + 1,
      task,
      org_id,
      course_id,
      file.toString('base64'),
      isRollback,
    ]),
  );
}
