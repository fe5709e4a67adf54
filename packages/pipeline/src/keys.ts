import type { Attempt, RecordOf, TextRecord, WithdrawnTopic } from '@coursepulse/events';
import type { Outgoing } from '@coursepulse/stream';

// Texts are keyed by their id, and all that concerns a learner by their subject.

export function clean(value: TextRecord | Attempt): Outgoing<'text.clean' | 'attempts.clean'> {
  return 'kind' in value
    ? { topic: 'text.clean', key: value.envelope.id, value }
    : { topic: 'attempts.clean', key: value.envelope.subject!, value };
}

export function labelled<T extends WithdrawnTopic>(topic: T, value: RecordOf<T>): Outgoing<WithdrawnTopic> {
  const { id, subject } = (value as RecordOf<WithdrawnTopic>).envelope;
  const byLearner = topic === 'labeled.attempts' || topic === 'learner.recommendations';
  return { topic, key: byLearner ? (subject ?? '') : id, value } as Outgoing<WithdrawnTopic>;
}
