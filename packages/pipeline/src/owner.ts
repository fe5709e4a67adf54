/** Has something closed when the work ends. */
export type Own = <T extends { close(): Promise<void> }>(resource: T) => T;

export async function owning<T>(work: (own: Own) => Promise<T>): Promise<T> {
  const owned = new Set<{ close(): Promise<void> }>();
  try {
    return await work((resource) => (owned.add(resource), resource));
  } finally {
    for (const resource of [...owned].reverse()) await resource.close();
  }
}
