export const DAY_MS = 86_400_000;

/** A time at midnight UTC is taken for a bare date. Stored ids depend on this. */
export function hasTimeOfDay(time: number | null | undefined): boolean {
  return (time ?? 0) % DAY_MS !== 0;
}
