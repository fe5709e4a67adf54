import { setTimeout } from 'node:timers/promises';
import pRetry from 'p-retry';

const MAX_REPLY_BYTES = 1_000_000;
/** A service that asks for a longer wait counts as down. */
const MAX_WAIT_MS = 30_000;

/** Its message never holds the address, the token or any text that was sent or received, so it may be logged. */
export class RequestFailed extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly waitMs = 0,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. */
  get passing(): boolean {
    return this.status === undefined || this.status >= 500 || [408, 429].includes(this.status);
  }
}

export interface Service {
  url: string;
  token?: string;
  timeoutMs: number;
}

function waitAskedBy({ headers }: Response): number {
  const after = headers.get('retry-after') ?? '0';
  return Math.max(0, /^[\d.]+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now()) || 0;
}

async function textOf({ body }: Response): Promise<string> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const part of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += part.length) > MAX_REPLY_BYTES) break;
    parts.push(part);
  }
  return Buffer.concat(parts).toString();
}

/** Returns the reply's first megabyte. A redirect is a failure, so that text goes only where it was told to. */
export async function postJson(
  { url, token, timeoutMs }: Service,
  body: object,
  headers = {},
): Promise<string> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal,
    });
    const text = await textOf(response);
    if (response.ok) return text;
    throw new RequestFailed(`HTTP ${response.status}`, response.status, waitAskedBy(response));
  } catch (error) {
    if (error instanceof RequestFailed) throw error;
    const { code = 'no connection' } = ((error as Error).cause ?? {}) as { code?: string };
    throw new RequestFailed(signal.aborted ? `no reply in ${timeoutMs} ms` : code);
  }
}

/** Three tries with backoff, which also waits as long as `Retry-After` asks. */
export function withRetries<T>(request: () => Promise<T>): Promise<T> {
  return pRetry(request, {
    retries: 2,
    minTimeout: 250,
    async shouldRetry({ error }) {
      if (!(error instanceof RequestFailed) || !error.passing || error.waitMs > MAX_WAIT_MS) return false;
      await setTimeout(error.waitMs);
      return true;
    },
  });
}
