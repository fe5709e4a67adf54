import { availableParallelism, homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { UserError } from './errors.js';

export interface Settings {
  KAFKA_BROKERS?: string[];
  KAFKA_TOPIC_PREFIX: string;
  KAFKA_PARTITIONS: number;
  KAFKA_SESSION_TIMEOUT_MS: number;
  SCHEMA_REGISTRY_URL?: string;
  CLICKHOUSE_URL?: string;
  COURSEPULSE_PSEUDONYM_KEY?: string;
  COURSEPULSE_TOKEN?: string;
  COURSEPULSE_THREADS: number;
  COURSEPULSE_CACHE: string;
  COURSEPULSE_LLM_URL?: string;
  COURSEPULSE_LLM_MODEL?: string;
  COURSEPULSE_LLM_KEY?: string;
  COURSEPULSE_LLM_TIMEOUT_MS: number;
  COURSEPULSE_LLM_PER_MINUTE: number;
  COURSEPULSE_LLM_CONCURRENCY: number;
  COURSEPULSE_LLM_REPLIES: 'on' | 'off';
  COURSEPULSE_REFER_BELOW?: number;
  COURSEPULSE_MIN_SIMILARITY?: number;
  COURSEPULSE_WEBHOOK_URL?: string;
  COURSEPULSE_WEBHOOK_TOKEN?: string;
  COURSEPULSE_WEBHOOK_MAX_AGE_MINUTES: number;
  HF_ENDPOINT: string;
  HF_TOKEN?: string;
}

function count(fallback: number): z.ZodMiniType<number> {
  const message = 'must be a whole number above 0';
  return z._default(z.pipe(z.coerce.number(message), z.int(message).check(z.positive(message))), fallback);
}

const httpUrl = z.optional(z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }));

/** `fetch` refuses a URL that holds a password, in an error that quotes it. */
const serviceUrl = httpUrl.check(
  z.refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url ?? ''), 'must not hold a user name or password'),
);
const token = z.optional(z.string().check(z.regex(/^[!-~]+$/, 'must be printable ASCII with no spaces')));
const SHARE = 'must be a number from 0 to 1';
const share = z.optional(z.coerce.number(SHARE).check(z.gte(0, SHARE), z.lte(1, SHARE)));

const schema = z.object({
  KAFKA_BROKERS: z.optional(
    z.pipe(
      z
        .string()
        .check(z.regex(/^[^\s,/]+:\d+(, ?[^\s,/]+:\d+)*$/, 'must be host:port, or several with commas')),
      z.transform((list) => list.split(/, ?/)),
    ),
  ),
  KAFKA_TOPIC_PREFIX: z._default(
    z.string().check(z.regex(/^[\w.-]+$/, 'may hold only letters, digits, dots, hyphens and underscores')),
    '',
  ),
  KAFKA_PARTITIONS: count(6),
  KAFKA_SESSION_TIMEOUT_MS: count(15_000),
  SCHEMA_REGISTRY_URL: httpUrl,
  CLICKHOUSE_URL: httpUrl,
  COURSEPULSE_PSEUDONYM_KEY: z.optional(
    z.string().check(z.minLength(16, 'must have at least 16 characters')),
  ),
  COURSEPULSE_TOKEN: z.optional(z.string().check(z.minLength(16, 'must have at least 16 characters'))),
  COURSEPULSE_THREADS: count(Math.min(availableParallelism(), 8)),
  COURSEPULSE_CACHE: z._default(z.string(), () => join(homedir(), '.cache', 'coursepulse')),
  COURSEPULSE_LLM_URL: serviceUrl,
  COURSEPULSE_LLM_MODEL: z.optional(z.string()),
  COURSEPULSE_LLM_KEY: token,
  COURSEPULSE_LLM_TIMEOUT_MS: count(30_000),
  COURSEPULSE_LLM_PER_MINUTE: count(300),
  COURSEPULSE_LLM_CONCURRENCY: count(4),
  COURSEPULSE_LLM_REPLIES: z._default(z.enum(['on', 'off'], 'must be on or off'), 'on'),
  COURSEPULSE_REFER_BELOW: share,
  COURSEPULSE_MIN_SIMILARITY: share,
  COURSEPULSE_WEBHOOK_URL: serviceUrl,
  COURSEPULSE_WEBHOOK_TOKEN: token,
  COURSEPULSE_WEBHOOK_MAX_AGE_MINUTES: count(60),
  HF_ENDPOINT: z._default(httpUrl, 'https://huggingface.co'),
  HF_TOKEN: z.optional(z.string()),
});

/** Reads the environment. An empty variable counts as unset. Errors never show a value: it may be a secret. */
export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const result = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (result.success) return result.data;
  throw new UserError(result.error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join(' '));
}
