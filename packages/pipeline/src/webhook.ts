import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { type Settings, Unavailable } from '@coursepulse/core';
import { postJson, RequestFailed, type Service, withRetries } from '@coursepulse/curation';
import { digest, type ForumIntervention } from '@coursepulse/events';
import { storedVersions, type Warehouse } from '@coursepulse/warehouse';

const [TIMEOUT_MS, AT_ONCE, REMEMBERED] = [10_000, 4, 100_000];
/** The receiver's answer to a key that it has seen. */
const CONFLICT = 409;

/** Hands the drafts for live posts to the user's service, at least once. */
export class Webhook {
  private readonly service: Service;
  private readonly maxAgeMs: number;
  private readonly limit = pLimit(AT_ONCE);
  /** Spares the receiver most repeats, when a batch is done again. */
  private readonly sent = new LRUCache<string, true>({ max: REMEMBERED });

  constructor(
    url: string,
    settings: Settings,
    private readonly warehouse: Warehouse,
  ) {
    this.service = { url, token: settings.COURSEPULSE_WEBHOOK_TOKEN, timeoutMs: TIMEOUT_MS };
    this.maxAgeMs = 60_000 * settings.COURSEPULSE_WEBHOOK_MAX_AGE_MINUTES;
  }

  /**
   * An old or undated post is a backfill, and one that is stored already is a replay, an edit or a relabelling.
   * Neither is delivered. Returns why the receiver refused any, by id, and throws `Unavailable` while it is down.
   */
  async deliver(drafts: readonly ForumIntervention[]): Promise<Map<string, string>> {
    const fresh = drafts.filter(
      ({ envelope, created_at }) =>
        !envelope.deleted && created_at !== null && Math.abs(Date.now() - created_at) <= this.maxAgeMs,
    );
    const stored = await storedVersions(this.warehouse, 'post', fresh);
    const due = new Map(fresh.map((draft) => [draft.envelope.id, draft]));
    const refused = new Map<string, string>();
    let outage: RequestFailed | undefined;
    const send = async ([id, draft]: [string, ForumIntervention]): Promise<void> => {
      if (outage || stored.has(id) || this.sent.has(id)) return;
      // One key for all versions of a post, so that no learner is answered twice.
      const key = digest('intervention', id);
      try {
        await withRetries(() =>
          postJson(this.service, { idempotency_key: key, ...draft }, { 'idempotency-key': key }),
        );
        this.sent.set(id, true);
      } catch (error) {
        if (!(error instanceof RequestFailed)) throw error;
        if (error.passing) outage = error;
        else if (error.status !== CONFLICT)
          refused.set(id, `the webhook refused its intervention: ${error.message}`);
      }
    };
    await Promise.all([...due].map((each) => this.limit(send, each)));
    if (outage) throw new Unavailable(`The webhook is unavailable: ${outage.message}.`);
    return refused;
  }
}
