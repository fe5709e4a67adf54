/** Loads a command's code only when it runs, so that each command starts with no more than it needs. */
export function lazy<Args extends unknown[]>(
  load: () => Promise<{ default: (...args: Args) => Promise<void> }>,
): (...args: Args) => Promise<void> {
  return async (...args) => (await load()).default(...args);
}
