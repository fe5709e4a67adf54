import type { Kind } from '@coursepulse/events';
import type { Skip, Values } from '../rows.js';

export type Json = Record<string, unknown>;

export type Event = Skip | { kind: Kind; values: Values };

/** A system's own way of writing events, known by its shape. */
export interface Format {
  name: string;
  /** What an object holds, or nothing if it is not of this format. `page` is the object that listed it. */
  read(object: Json, page?: Json): Event[] | undefined;
}

export const OTHER_EVENT: Skip = { skip: 'it is an event of another kind' };
export const NO_GRADE: Skip = { skip: 'it is an answer with no grade' };
export const NO_TEXT: Skip = { skip: 'it is a post whose text the event leaves out' };

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path such as `actor.account.name`, if there is one. */
export function at(value: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((inner, key) => (isObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined), value);
}

/** The first of the paths that holds text. Numbers count: JSON is parsed with each as its digits. */
export function textAt(value: unknown, ...paths: string[]): string | undefined {
  for (const path of paths) {
    const found = at(value, path);
    if (typeof found === 'number' || (typeof found === 'string' && found.trim())) return String(found);
  }
  return undefined;
}

/** A list, or one item that stands for a list of one. */
export function listAt(value: unknown, path: string): unknown[] {
  return [at(value, path) ?? []].flat();
}

/** A score as credit from 0 to 1. Penalties and bonus marks can put a score outside its range. */
export function creditOf(score: number, best: number, worst = 0): number | undefined {
  const share = (score - worst) / (best - worst);
  return best > worst && !Number.isNaN(share) ? Math.min(1, Math.max(0, share)) : undefined;
}

/** The first post of a thread often has its question in the title. */
export function titled(title: string | undefined, body: string | undefined): string | undefined {
  return title && body && title !== body ? `${title}\n\n${body}` : (body ?? title);
}

const STAFF = /instructor|staff|admin|moderator|teachingassistant|community ta|mentor|manager/i;

/** Each system has its own roles. What matters here is whether the author speaks for the course. */
export function roleOf(roles: unknown[]): 'staff' | 'learner' | undefined {
  if (roles.length === 0) return undefined;
  return roles.some((role) => typeof role === 'string' && STAFF.test(role)) ? 'staff' : 'learner';
}
