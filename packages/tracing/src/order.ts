import { hasTimeOfDay } from '@coursepulse/core';
import type { Attempt } from '@coursepulse/events';

/** Where an attempt stands among a learner's attempts. */
export interface Place {
  time: number;
  sequence: number;
  /** 0 when the time is exact, so that the order of arrival cannot matter. */
  arrival: number;
  id: string;
}

/**
 * An attempt with no time comes after the latest one that arrived before it. That one, and one with a date
 * but no time of day, keep their order of arrival unless the source gives a sequence.
 */
export function placeOf(
  { attempted_at: time, sequence }: Pick<Attempt, 'attempted_at' | 'sequence'>,
  id: string,
  arrival: number,
  latestTime: number,
): Place {
  const exact = time !== null && hasTimeOfDay(time);
  return { time: time ?? latestTime + 0.5, sequence: sequence ?? 0, arrival: exact ? 0 : arrival, id };
}

/** Earlier than any time that an input can have. */
export const NO_TIME_YET = -1;

export function comparePlaces(a: Place, b: Place): number {
  return (
    a.time - b.time ||
    a.sequence - b.sequence ||
    a.arrival - b.arrival ||
    (a.id < b.id ? -1 : a.id > b.id ? 1 : 0)
  );
}

/** One learner's attempts, as they stand in a file, in the order that the tracer would give them. */
export function inOrder<T extends Pick<Attempt, 'attempted_at' | 'sequence'>>(attempts: readonly T[]): T[] {
  let latest = NO_TIME_YET;
  const placed = attempts.map((attempt, i) => {
    const place = placeOf(attempt, '', i + 1, latest);
    latest = Math.max(latest, attempt.attempted_at ?? NO_TIME_YET);
    return { attempt, place };
  });
  return placed.sort((a, b) => comparePlaces(a.place, b.place)).map(({ attempt }) => attempt);
}
