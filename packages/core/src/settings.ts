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
  HF_ENDPOINT: string;
  HF_TOKEN?: string;
}

function count(fallback: number): z.ZodMiniType<number> {
  const message = 'must be a whole number above 0';
  return z._default(z.pipe(z.coerce.number(message), z.int(message).check(z.positive(message))), fallback);
}

const httpUrl = z.optional(z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }));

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
  HF_ENDPOINT: z._default(httpUrl, 'https://huggingface.co'),
  HF_TOKEN: z.optional(z.string()),
});

/** Reads the environment. An empty variable counts as unset. Errors never show a value: it may be a secret. */
export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const result = schema.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value)));
  if (result.success) return result.data;
  throw new UserError(result.error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join(' '));
}
