/** Has something closed when the work ends. */
export type Own = <T extends { close(): Promise<void> }>(resource: T) => T;

/** Closes what it was given, the last first. It can then be used again. */
export class Owner {
  private readonly owned = new Set<{ close(): Promise<void> }>();
  readonly own: Own = (resource) => (this.owned.add(resource), resource);

  async close(): Promise<void> {
    const resources = [...this.owned].reverse();
    this.owned.clear();
    for (const resource of resources) await resource.close();
  }
}

export function owning<T>(work: (own: Own) => Promise<T>): Promise<T> {
  const owner = new Owner();
  return work(owner.own).finally(() => owner.close());
}
