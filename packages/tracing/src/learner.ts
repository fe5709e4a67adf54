import type { Attempt, LabeledAttempt } from '@coursepulse/events';
import { round } from '@coursepulse/inference';
import type { Difficulties } from './difficulties.js';
import { Elo, skillsOf } from './elo.js';
import { comparePlaces, NO_TIME_YET, type Place, placeOf } from './order.js';

/** One revision of one attempt in a learner's log. Entries are only ever added. */
export interface LogEntry {
  attempt: Attempt;
  /** Counts the learner's entries from 1. */
  arrival: number;
  /** The model generation that was active when it arrived. */
  generation: number;
}

export interface Traced {
  /** To be written to the log before the results are published. */
  entries: LogEntry[];
  results: LabeledAttempt[];
}

interface Placed extends LogEntry {
  place: Place;
}

/** Small enough for V8 to keep unboxed. A false match only costs a replay. */
function fingerprint({ envelope }: Attempt): number {
  return parseInt(envelope.id.slice(0, 8), 16) >> 2;
}

function revisionKey({ envelope }: Attempt): string {
  return `${envelope.id}:${envelope.version.revision}`;
}

/** A learner's state in one course. It is a function of their log and the model, and of nothing else. */
export class Learner {
  private readonly elo: Elo;
  private readonly known = new Set<number>();
  /** The count of log entries is also the `trace` of the results, which therefore only rises. */
  private readonly arrived = { count: 0, latestTime: NO_TIME_YET };
  private last?: Place;
  private position = 0;

  private constructor(
    private readonly model: Difficulties,
    private readonly generation: number,
  ) {
    this.elo = new Elo(model);
  }

  /** Roughly how much memory this takes. */
  get bytes(): number {
    return 1_000 + 32 * this.known.size + 128 * this.elo.skillCount;
  }

  /**
   * Rebuilds a learner from their log (in order of arrival) and takes in any attempts: new, late, edited,
   * deleted or repeated. Returns every result from the earliest place that they touch. A repeat is answered
   * again, because the results that followed its log entry may never have been published.
   */
  static replay(
    model: Difficulties,
    generation: number,
    log: readonly LogEntry[],
    attempts: readonly Attempt[],
  ): Traced & { learner: Learner } {
    const learner = new Learner(model, generation);
    const all = log.map((entry) => learner.admit(entry.attempt, entry.generation));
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

    const revised: LabeledAttempt[] = [];
    const answered: LabeledAttempt[] = [];
    for (const entry of [...current.values()].sort((a, b) => comparePlaces(a.place, b.place))) {
      const result = learner.step(entry);
      if (isTouched(entry)) answered.push(result);
      else if (modelChanged || (earliest && comparePlaces(entry.place, earliest) > 0)) revised.push(result);
    }
    // Revised results go first: whoever has stored an attempt then has all that it changed.
    return { learner, entries: all.slice(log.length), results: [...revised, ...answered] };
  }

  /** The usual case, which needs no log: new attempts, in order, after all others. Otherwise changes nothing. */
  append(attempts: readonly Attempt[]): Traced | undefined {
    const before = { ...this.arrived };
    const fresh = new Set(attempts.map(fingerprint));
    const entries = attempts.map((attempt) => this.admit(attempt, this.generation));
    const follows = entries.every(({ attempt, place }, i) => {
      const previous = entries[i - 1]?.place ?? this.last;
      return !this.known.has(fingerprint(attempt)) && (!previous || comparePlaces(previous, place) < 0);
    });
    if (!follows || fresh.size < attempts.length) {
      Object.assign(this.arrived, before);
      return undefined;
    }
    for (const id of fresh) this.known.add(id);
    return { entries, results: entries.map((entry) => this.step(entry)) };
  }

  private admit(attempt: Attempt, generation: number): Placed {
    const arrival = ++this.arrived.count;
    const place = placeOf(attempt, attempt.envelope.id, arrival, this.arrived.latestTime);
    this.arrived.latestTime = Math.max(this.arrived.latestTime, attempt.attempted_at ?? NO_TIME_YET);
    return { attempt, arrival, generation, place };
  }

  private step({ attempt, place }: Placed): LabeledAttempt {
    this.last = place;
    const { id, subject, deleted, version } = attempt.envelope;
    const predicted = deleted ? null : round(this.elo.step(attempt));
    // Field by field: spreading the attempt costs more than tracing it.
    return {
      envelope: {
        id,
        subject,
        deleted,
        version: { revision: version.revision, generation: this.generation, trace: this.arrived.count },
      },
      context: attempt.context,
      attempt_id: attempt.attempt_id,
      learner_id: attempt.learner_id,
      exercise_id: attempt.exercise_id,
      skills: attempt.skills,
      correct: attempt.correct,
      attempted_at: attempt.attempted_at,
      sequence: attempt.sequence,
      position: deleted ? 0 : ++this.position,
      predicted,
      mastery: deleted ? [] : skillsOf(attempt).map((skill) => this.elo.mastery(skill)),
      tracing_model: this.model.version,
    };
  }
}
