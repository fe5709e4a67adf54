import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Statement } from './engine.js';

/** URL parameters that are not query settings, or that mean nothing without a real server. */
const NOT_SETTINGS =
  /^(?:query|query_id|database|default_format|user|password|session_\w+|wait_end_of_query|client_protocol_version|\w*http_\w+)$/;

/** An error in the form that ClickHouse's clients parse. */
export function refusal(
  status: 400 | 401 | 403 | 413 | 415,
  message: string,
  headers: Record<string, string> = {},
): HTTPException {
  const body = `Code: 36. DB::Exception: ${message} (BAD_ARGUMENTS)\n`;
  return new HTTPException(status, { res: new Response(body, { status, headers }) });
}

async function readBody({ body }: Request, limitMiB: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > limitMiB * 2 ** 20)
      throw refusal(413, `The body is larger than the limit of ${limitMiB} MiB.`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes)) throw refusal(415, 'The body must be uncompressed UTF-8 text.');
  return bytes.toString();
}

/** ClickHouse's HTTP interface: the statement is in `query`, the body or both. */
export async function answerSql(
  context: Context,
  limitMiB: number,
  execute: (statement: Statement) => Promise<Uint8Array>,
): Promise<Response> {
  const params = new URL(context.req.url).searchParams;
  const sql = [params.get('query'), await readBody(context.req.raw, limitMiB)].filter(Boolean).join('\n');
  if (!sql) return context.text('Ok.\n');
  const statement: Statement = {
    sql,
    format: params.get('default_format') ?? context.req.header('x-clickhouse-format') ?? 'TabSeparated',
    database: params.get('database') ?? undefined,
    settings: [...params].filter(([name]) => !NOT_SETTINGS.test(name)),
  };
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    'x-content-type-options': 'nosniff',
    'x-clickhouse-query-id': randomUUID(),
  };
  try {
    return new Response(await execute(statement), { headers });
  } catch (error) {
    if (error instanceof HTTPException) throw error;
    return new Response(`${(error as Error).message}\n`, { status: 400, headers });
  }
}
