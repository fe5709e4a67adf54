import type { Attempt, Kind, TextRecord } from '@coursepulse/events';
import type { Delivery, Outgoing } from '@coursepulse/stream';
import { COLD_START } from '@coursepulse/tracing';
import { type StoredTopic, storedVersions, type Warehouse } from '@coursepulse/warehouse';
import type { GenerationOf } from './labelling.js';
import type { Tally } from './tally.js';

type Clean = Outgoing<'text.clean' | 'attempts.clean'>;

function isClean(output: Outgoing): output is Clean {
  return output.topic === 'text.clean' || output.topic === 'attempts.clean';
}

function kindOf(record: TextRecord | Attempt): Kind {
  return 'kind' in record ? (record.kind as Kind) : 'attempt';
}

/**
 * Accounts for each row of an embedded run. It stops duplicates after the preprocessor, so that a second run
 * costs no inference, and counts a row as stored only when the sink has written it.
 */
export class Bookkeeper {
  /** The revisions of each record that are between the preprocessor and the sink, lowest first. */
  private readonly inFlight = new Map<string, number[]>();

  constructor(
    private readonly warehouse: Warehouse,
    private readonly tally: Tally,
    private readonly generationOf: GenerationOf,
  ) {}

  /** Returns the preprocessor's outputs that are not stored or on their way already. */
  async admit(outputs: readonly Outgoing[]): Promise<Outgoing[]> {
    const clean = outputs.filter(isClean);
    // Read before the tables are, so that a record that lands meanwhile is seen in one or the other.
    const latest = new Map<string, number>();
    for (const { envelope } of clean.map(({ value }) => value)) {
      const revision = this.inFlight.get(envelope.id)?.at(-1);
      if (revision !== undefined) latest.set(envelope.id, revision);
    }
    const groups = Map.groupBy(clean, ({ value }) => kindOf(value));
    const lookups = [...groups].map(([kind, group]) =>
      storedVersions(
        this.warehouse,
        kind,
        group.map(({ value }) => value),
      ),
    );
    const stored = new Map((await Promise.all(lookups)).flatMap((versions) => [...versions]));

    return clean.filter(({ value }) => {
      const {
        id,
        version: { revision },
      } = value.envelope;
      const row = stored.get(id);
      const known = Math.max(latest.get(id) ?? -1, row?.revision ?? -1);
      const needsNewLabels =
        row?.revision === revision &&
        !latest.has(id) &&
        row.generation < this.generationOf(kindOf(value), value.context);
      if (revision <= known && !needsNewLabels) {
        this.tally.duplicate++;
        return false;
      }
      if (known >= 0 && revision > known) this.tally.edits++;
      latest.set(id, revision);
      this.inFlight.set(id, [...(this.inFlight.get(id) ?? []), revision]);
      return true;
    });
  }

  /** Takes note of what the sink has written. A revision also settles the earlier ones that it replaces. */
  written(batch: readonly Delivery<StoredTopic>[]): void {
    for (const { topic, value } of batch) {
      if (topic === 'dead-letters') {
        this.tally.reject(value);
        continue;
      }
      if (topic === 'learner.recommendations' || topic === 'forum.interventions') continue;
      if (topic === 'labeled.attempts' && value.tracing_model === COLD_START.version) {
        this.tally.coldCourses.add(value.context.course_id);
      }
      const { id, version } = value.envelope;
      const waiting = this.inFlight.get(id) ?? [];
      const later = waiting.filter((revision) => revision > version.revision);
      this.tally.stored += waiting.length - later.length;
      if (later.length > 0) this.inFlight.set(id, later);
      else this.inFlight.delete(id);
    }
  }
}
