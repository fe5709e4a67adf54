import { availableParallelism, homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';

export interface About {
  meaning: string;
  /** The default in words, where it is not a plain value. */
  otherwise?: string;
  /** May be given as `NAME_FILE`. */
  secret?: boolean;
}

/** What the reference says of each setting. */
export const ABOUT = z.registry<About>();

function setting<T extends z.ZodMiniType>(type: T, meaning: string, more?: Omit<About, 'meaning'>): T {
  const own = z.clone(type);
  ABOUT.add(own, { meaning, ...more });
  return own;
}

const WHOLE = 'must be a whole number above 0';
const whole = z.pipe(z.coerce.number(WHOLE), z.int(WHOLE).check(z.positive(WHOLE)));
const count = (fallback: number): z.ZodMiniDefault<typeof whole> => z._default(whole, fallback);
const DAYS = 'must be a whole number of days from 1 to 10000';
const days = z.pipe(z.coerce.number(DAYS), z.int(DAYS).check(z.gte(1, DAYS), z.lte(10_000, DAYS)));
const KEPT = `${DAYS}, or forever`;
/** 0 is for ever. */
const kept = z.optional(
  z.union(
    [
      z.pipe(
        z.literal('forever'),
        z.transform(() => 0),
      ),
      days,
    ],
    KEPT,
  ),
);
const PORT = 'must be a port from 0 to 65535';
const port = z.pipe(z.coerce.number(PORT), z.int(PORT).check(z.gte(0, PORT), z.lte(65_535, PORT)));
const SHARE = 'must be a number from 0 to 1';
const share = z.optional(z.coerce.number(SHARE).check(z.gte(0, SHARE), z.lte(1, SHARE)));

function oneOf<const Name extends string>(...names: Name[]): z.ZodMiniType<Name> {
  return z.pipe(
    z.string().check(z.toLowerCase()),
    z.enum(names, `must be ${names.slice(0, -1).join(', ')} or ${names.at(-1)}`),
  );
}

const text = z.optional(z.string());
const longText = z.optional(z.string().check(z.minLength(16, 'must have at least 16 characters')));
const token = z.optional(z.string().check(z.regex(/^[!-~]+$/, 'must be printable ASCII with no spaces')));
const httpUrl = z.optional(z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }));
/** `fetch` refuses a URL that holds a password, in an error that quotes it. */
const serviceUrl = httpUrl.check(
  z.refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url ?? ''), 'must not hold a user name or password'),
);
const brokers = z.pipe(
  z.string().check(z.regex(/^[^\s,/]+:\d+(, ?[^\s,/]+:\d+)*$/, 'must be host:port, or several with commas')),
  z.transform((list) => list.split(/, ?/)),
);
const prefix = z
  .string()
  .check(z.regex(/^[\w.-]+$/, 'may hold only letters, digits, dots, hyphens and underscores'));
const secret = { secret: true };

/** Every setting, under its heading in the reference. */
// prettier-ignore
export const GROUPS = {
  Kafka: {
    KAFKA_BROKERS: setting(z.optional(brokers), '`host:port`, or several with commas'),
    KAFKA_TLS: setting(z.optional(oneOf('on', 'off')), '`on` or `off`. The broker\'s certificate and name are always verified', { otherwise: '`on` with SASL or a TLS file, else `off`' }),
    KAFKA_TLS_CA_FILE: setting(text, 'PEM file of the authorities to trust', { otherwise: "Node's own" }),
    KAFKA_TLS_CERT_FILE: setting(text, 'PEM client certificate, for mutual TLS'),
    KAFKA_TLS_KEY_FILE: setting(text, 'its PEM key, unencrypted'),
    KAFKA_SASL_MECHANISM: setting(z.optional(oneOf('plain', 'scram-sha-256', 'scram-sha-512')), '`plain`, `scram-sha-256` or `scram-sha-512`'),
    KAFKA_SASL_USERNAME: setting(text, 'the SASL user'),
    KAFKA_SASL_PASSWORD: setting(text, 'its password', secret),
    KAFKA_TOPIC_PREFIX: setting(z._default(prefix, ''), 'put before every topic and consumer group name'),
    KAFKA_PARTITIONS: setting(count(6), 'partitions of each topic that `migrate` creates'),
    KAFKA_REPLICATION: setting(z.optional(whole), 'replicas of each topic that `migrate` creates', { otherwise: '3, or all brokers if fewer' }),
    KAFKA_RETENTION_DAYS: setting(z.optional(days), 'how long the topics keep a record; `migrate` applies it', { otherwise: '7 for a new topic; others stay as they are' }),
    KAFKA_SESSION_TIMEOUT_MS: setting(count(15_000), 'how long a dead worker keeps its partitions'),
    SCHEMA_REGISTRY_URL: setting(httpUrl, 'write the Confluent wire format, and read it; may hold `user:password@`', secret),
  },
  ClickHouse: {
    CLICKHOUSE_URL: setting(httpUrl, '`http(s)://user:password@host:8123/database`; the database must exist. For a private authority, set `NODE_EXTRA_CA_CERTS`', { ...secret, otherwise: 'the embedded store' }),
    CLICKHOUSE_USER: setting(text, 'used if the URL names no user', { otherwise: '`default`' }),
    CLICKHOUSE_PASSWORD: setting(text, 'used if the URL holds no password', secret),
    CLICKHOUSE_REPLICATED: setting(z._default(oneOf('on', 'off'), 'off'), '`on` creates [replicated tables](operations.md#replicated-tables), and writes and reads by quorum'),
    COURSEPULSE_RETENTION_DAYS: setting(kept, 'how long the tables [keep a record](privacy.md#retention), or `forever`; `migrate` stores it', { otherwise: 'as last stored; at first `forever`' }),
    COURSEPULSE_DEAD_LETTER_DAYS: setting(kept, 'the same for a dead letter', { otherwise: 'as last stored; at first 30' }),
    COURSEPULSE_PSEUDONYM_KEY: setting(longText, 'at least 16 characters; see [pseudonyms](architecture.md#pseudonyms)', { ...secret, otherwise: 'a random key, kept in the store' }),
    COURSEPULSE_TOKEN: setting(longText, 'at least 16 characters; the password of [`serve`](serve.md#access)', secret),
  },
  Workers: {
    COURSEPULSE_METRICS_PORT: setting(z.optional(port), 'serves `/metrics`, `/livez` and `/readyz`; 0 takes a free port, which is logged'),
    COURSEPULSE_METRICS_HOST: setting(z._default(z.string(), '127.0.0.1'), 'the address that port is bound to'),
    COURSEPULSE_STALL_SECONDS: setting(count(600), '`/livez` fails when the processing loop has not moved for this long'),
    COURSEPULSE_THREADS: setting(count(Math.min(availableParallelism(), 8)), 'threads for the encoder, and for a trained sentiment model', { otherwise: 'cores, at most 8' }),
    COURSEPULSE_DEVICE: setting(z._default(oneOf('auto', 'cpu', 'cuda'), 'auto'), 'where ONNX Runtime [runs fp32 models](topics.md): `cpu`, `cuda`, or `auto` for CUDA if it works. Int8 models always run on the CPU'),
  },
  Forums: {
    COURSEPULSE_REFER_BELOW: setting(share, 'a post labelled with less confidence than this is [referred to staff](forum.md)', { otherwise: "the model's own" }),
    COURSEPULSE_MIN_SIMILARITY: setting(share, 'the least similarity of a [good match](forum.md#replies)', { otherwise: '0.62' }),
    COURSEPULSE_LLM_URL: setting(serviceUrl, 'an OpenAI-compatible base URL, such as `http://127.0.0.1:8080/v1`. [Posts are sent there](forum.md#a-language-model)'),
    COURSEPULSE_LLM_MODEL: setting(text, 'a model there'),
    COURSEPULSE_LLM_KEY: setting(token, 'sent as a bearer token', secret),
    COURSEPULSE_LLM_TIMEOUT_MS: setting(count(30_000), 'for each try'),
    COURSEPULSE_LLM_PER_MINUTE: setting(count(300), 'requests of one process, retries included'),
    COURSEPULSE_LLM_CONCURRENCY: setting(count(4), 'requests of one process at a time'),
    COURSEPULSE_LLM_REPLIES: setting(z._default(oneOf('on', 'off'), 'on'), '`off` uses it for labels only'),
    COURSEPULSE_WEBHOOK_URL: setting(serviceUrl, 'each new draft is [posted there](forum.md#the-webhook)', secret),
    COURSEPULSE_WEBHOOK_TOKEN: setting(token, 'sent as a bearer token', secret),
    COURSEPULSE_WEBHOOK_MAX_AGE_MINUTES: setting(count(60), 'older posts are not delivered'),
  },
  Training: {
    COURSEPULSE_CACHE: setting(z._default(z.string(), () => join(homedir(), '.cache', 'coursepulse')), 'TensorFlow, downloaded encoders and checkpoints', { otherwise: '`~/.cache/coursepulse`' }),
    HF_ENDPOINT: setting(z._default(httpUrl, 'https://huggingface.co'), 'where `--encoder` downloads from'),
    HF_TOKEN: setting(text, 'a token for private models', secret),
  },
};

export const SCHEMA = z.object({
  ...GROUPS.Kafka,
  ...GROUPS.ClickHouse,
  ...GROUPS.Workers,
  ...GROUPS.Forums,
  ...GROUPS.Training,
});

export type Settings = z.output<typeof SCHEMA>;
