import kafkajs from 'kafkajs';
import { Unavailable, UserError } from '@coursepulse/core';

type Failure = Error & { code?: unknown; type?: string; topic?: string; retriable?: boolean };

const ACLS = 'docs/security.md#kafka-acls lists the rights that each worker and command needs.';

/**
 * Faults that no wait will mend, by a pattern over the error's code, type and message. kafkajs takes every failed
 * TLS handshake for a passing one.
 */
const LASTING: [RegExp, string][] = [
  [/ERR_TLS_CERT_ALTNAME/, "The broker's certificate is for another name. Check KAFKA_BROKERS."],
  [/^CERT_(HAS_EXPIRED|NOT_YET_VALID)/, "Renew the broker's certificate, or set this machine's clock."],
  [
    /^\w*(SELF_SIGNED_CERT|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_(UNTRUSTED|SIGNATURE|REVOKED)|INVALID_(CA|PURPOSE))/,
    "The broker's certificate is not trusted. Set KAFKA_TLS_CA_FILE to the authority that signed it.",
  ],
  [
    /alert (bad certificate|certificate|unknown ca|unsupported certificate)/,
    'The broker wants a client certificate that it trusts. Check KAFKA_TLS_CERT_FILE and KAFKA_TLS_KEY_FILE.',
  ],
  [
    /alert (handshake failure|protocol version)/,
    "Check the broker's TLS versions and ciphers, and KAFKA_TLS_CERT_FILE.",
  ],
  [
    /wrong version number|packet length too long/,
    'That port does not speak TLS. Check KAFKA_BROKERS and KAFKA_TLS.',
  ],
  [/UNSUPPORTED_SASL_MECHANISM|mechanism is not supported/, 'Check KAFKA_SASL_MECHANISM.'],
  [/ILLEGAL_SASL_STATE/, 'That listener takes no SASL. Check KAFKA_BROKERS, or unset KAFKA_SASL_MECHANISM.'],
  [/SASL .*authentication failed/, 'Check KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD.'],
  [/_AUTHORIZATION_FAILED/, ACLS],
  [/INVALID_REPLICATION_FACTOR/, 'KAFKA_REPLICATION may not exceed the number of brokers.'],
  [
    /POLICY_VIOLATION/,
    "Set KAFKA_PARTITIONS, KAFKA_REPLICATION and KAFKA_RETENTION_DAYS to suit the cluster's policy.",
  ],
];

/** kafkajs reports a broker that stops during the SASL exchange as it does a wrong password. */
const CUT_OFF =
  /authentication failed: (Closed connection|Connection (error|timeout|closed)|Not connected|Request .* timed out)/;

/** A listener of another protocol hangs up, just as a broker that is stopping does. */
const HANG_UPS: [RegExp, string][] = [
  [/before secure TLS connection/, ' If that lasts, the listener takes no TLS: check KAFKA_TLS.'],
  [
    /Closed connection|ECONNRESET|EPIPE/,
    ' If that lasts, check that KAFKA_TLS, KAFKA_TLS_CERT_FILE and KAFKA_SASL_MECHANISM suit the listener.',
  ],
];

function rootOf(error: Failure): Failure {
  const [first] = (error as { errors?: unknown[] }).errors ?? [error.cause];
  return first instanceof Error ? rootOf(first) : error;
}

/** The name of a failure in Kafka's protocol, such as `TOPIC_AUTHORIZATION_FAILED`. */
export function typeOf(error: unknown): string | undefined {
  return rootOf(error as Failure).type;
}

/** Sorts a kafkajs failure into one to wait out and one that the user must mend. */
export function explain(error: unknown): unknown {
  if (!(error instanceof kafkajs.KafkaJSError || error instanceof kafkajs.KafkaJSAggregateError))
    return error;
  const { code = '', type = '', message, topic, retriable } = rootOf(error);
  const facts = `${String(code)} ${type} ${message}`;
  const advice = (table: [RegExp, string][]): string | undefined =>
    table.find(([pattern]) => pattern.test(facts))?.[1];
  // OpenSSL's messages are long and say less than their codes, and a refusal on two addresses has none.
  const cause = /^ERR_SSL/.test(facts) || message.endsWith(': ') ? String(code) : message.replace(/\.$/, '');

  const cutOff = CUT_OFF.test(message);
  const fix = cutOff ? undefined : advice(LASTING);
  if (!fix && (cutOff || retriable || error instanceof kafkajs.KafkaJSNumberOfRetriesExceeded))
    return new Unavailable(`Kafka is unavailable: ${cause}.${advice(HANG_UPS) ?? ''}`);
  return new UserError(`Kafka refused${topic ? ` ${topic}` : ''}: ${cause}.${fix ? ` ${fix}` : ''}`);
}
