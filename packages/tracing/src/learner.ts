import { KeyTable } from '@coursepulse/core';
import type { Attempt } from '@coursepulse/events';
import type { State, TracingModel } from './model.js';
import { comparePlaces, NO_TIME_YET, type Place, placeOf } from './order.js';

/** One revision of one attempt in a learner's log. Entries are only ever added. */
export interface LogEntry {
  attempt: Attempt;
  /** Counts the learner's entries from 1. */
  arrival: number;
  /** The model generation that was active when it arrived. */
  generation: number;
}

interface Step {
  attempt: Attempt;
  /** 0 for a deletion. */
  position: number;
  /** Why its result must be published, if it must. */
  due?: 'answered' | 'revised';
}

/** What some attempts call for. The learner's state is behind until `resultsOf` has carried it out. */
export interface Plan {
  learner: Learner;
  /** To be written to the log before the results are published. */
  entries: LogEntry[];
  /** The length of the log, which only rises. */
  trace: number;
  steps: Step[];
  /** Another model has traced this learner before. */
  modelChanged?: boolean;
}

interface Placed extends LogEntry {
  place: Place;
}

/** A false match only costs a replay. */
function fingerprint({ envelope }: Attempt): number {
  return parseInt(envelope.id.slice(0, 8), 16) >> 2 || 1;
}

function revisionKey({ envelope }: Attempt): string {
  return `${envelope.id}:${envelope.version.revision}`;
}

/** A learner in one course. It is a function of their log and the model, and of nothing else. */
export class Learner {
  readonly state: State;
  private readonly known = new KeyTable(Int32Array);
  private readonly arrived = { count: 0, latestTime: NO_TIME_YET };
  private last?: Place;
  private position = 0;

  private constructor(
    readonly model: TracingModel,
    readonly generation: number,
  ) {
    this.state = model.start();
  }

  /** Roughly how much memory this takes. */
  get bytes(): number {
    const { elo, memory, steadier } = this.state;
    return 1_800 + this.known.cells.byteLength + elo.bytes + memory.byteLength + (steadier?.bytes ?? 0);
  }

  /**
   * Rebuilds a learner from their log (in order of arrival) and takes in any attempts: new, late, edited,
   * deleted or repeated. Every result is due from the earliest place that they touch. A repeat is answered
   * again, because the results that followed its log entry may never have been published.
   */
  static replay(
    model: TracingModel,
    generation: number,
    log: readonly LogEntry[],
    attempts: readonly Attempt[],
  ): Plan {
    const learner = new Learner(model, generation);
    const all = log.map((entry) => {
      // Entries before this one may have expired.
      learner.arrived.count = Math.max(learner.arrived.count, entry.arrival - 1);
      return learner.admit(entry.attempt, entry.generation);
    });
    const logged = new Set(log.map(({ attempt }) => revisionKey(attempt)));
    for (const attempt of attempts) {
      if (!logged.has(revisionKey(attempt))) all.push(learner.admit(attempt, generation));
      logged.add(revisionKey(attempt));
    }

    const current = new Map<string, Placed>();
    for (const entry of all) {
      learner.known.add(fingerprint(entry.attempt));
      const other = current.get(entry.place.id);
      // An edit that leaves the time alone leaves the attempt where it was.
      if (other?.attempt.attempted_at === entry.attempt.attempted_at)
        entry.place = { ...other.place, sequence: entry.place.sequence };
      if (!other || entry.attempt.envelope.version.revision > other.attempt.envelope.version.revision) {
        current.set(entry.place.id, entry);
      }
    }

    const touched = new Set(attempts.map(({ envelope }) => envelope.id));
    const isTouched = (entry: Placed): boolean => touched.has(entry.place.id);
    const earliest = all
      .filter(isTouched)
      .map(({ place }) => place)
      .sort(comparePlaces)[0];
    // Results of an older model must all be replaced, the first time that the new one meets this learner.
    const modelChanged = all.some(
      (entry, i) => isTouched(entry) && (all[i - 1] ?? entry).generation !== generation,
    );

    const steps = [...current.values()]
      .sort((a, b) => comparePlaces(a.place, b.place))
      .map((entry) => {
        const revised = modelChanged || (earliest && comparePlaces(entry.place, earliest) > 0);
        return learner.step(entry, isTouched(entry) ? 'answered' : revised ? 'revised' : undefined);
      });
    return {
      learner,
      entries: all.slice(log.length),
      trace: learner.arrived.count,
      steps,
      modelChanged: log.some((entry) => entry.generation !== generation),
    };
  }

  /** The usual case, which needs no log: new attempts, in order, after all others. Otherwise changes nothing. */
  append(attempts: readonly Attempt[]): Plan | undefined {
    const before = { ...this.arrived };
    const fresh = new Set(attempts.map(fingerprint));
    const entries = attempts.map((attempt) => this.admit(attempt, this.generation));
    const follows = entries.every(({ attempt, place }, i) => {
      const previous = entries[i - 1]?.place ?? this.last;
      return (
        !attempt.envelope.deleted &&
        !this.known.has(fingerprint(attempt)) &&
        (!previous || comparePlaces(previous, place) < 0)
      );
    });
    if (!follows || fresh.size < attempts.length) {
      Object.assign(this.arrived, before);
      return undefined;
    }
    for (const id of fresh) this.known.add(id);
    return {
      learner: this,
      entries,
      trace: this.arrived.count,
      steps: entries.map((entry) => this.step(entry, 'answered')),
    };
  }

  private admit(attempt: Attempt, generation: number): Placed {
    const arrival = ++this.arrived.count;
    const place = placeOf(attempt, attempt.envelope.id, arrival, this.arrived.latestTime);
    this.arrived.latestTime = Math.max(this.arrived.latestTime, attempt.attempted_at ?? NO_TIME_YET);
    return { attempt, arrival, generation, place };
  }

  private step({ attempt, place }: Placed, due: Step['due']): Step {
    this.last = place;
    return { attempt, position: attempt.envelope.deleted ? 0 : ++this.position, due };
  }
}
