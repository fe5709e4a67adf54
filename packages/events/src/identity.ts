import { createHmac, hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';

/** 128 bits of SHA-256 over the parts, in hex. Stored ids depend on this: it must never change. */
export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, 32);
}

/** Names a person without revealing who. The same key, organisation and id always give the same name. */
export class Pseudonyms {
  private readonly recent = new LRUCache<string, string>({
    max: 100_000,
    memoMethod: (person) => createHmac('sha256', this.key).update(person).digest('hex').slice(0, 32),
  });

  constructor(private readonly key: string) {}

  /** An e-mail address is one person in any letter case. */
  subject(orgId: string, personId: string): string {
    return this.recent.memo(
      JSON.stringify([orgId, personId.includes('@') ? personId.toLowerCase() : personId]),
    );
  }
}
