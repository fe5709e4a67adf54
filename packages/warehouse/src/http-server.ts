import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import pLimit from 'p-limit';
import { UserError } from '@coursepulse/core';
import { openStore } from './embedded.js';

const MAX_BODY_BYTES = 256 * 1024 * 1024;
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/;
/** URL parameters that are not query settings, or that mean nothing without a real server. */
const NOT_SETTINGS =
  /^(?:query|query_id|database|default_format|user|password|session_\w+|wait_end_of_query|\w*http_\w+)$/;

class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(`Code: 36. DB::Exception: ${message} (BAD_ARGUMENTS)`);
  }
}

function quote(text: string, mark: string): string {
  return mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`) + mark;
}

/** The statements that give a fresh session the request's database, parameters and settings. */
function preamble(method: string | undefined, params: URLSearchParams): string {
  const statements = [...params]
    .filter(([name]) => !NOT_SETTINGS.test(name))
    .map(([name, value]) => `SET ${quote(name, '`')} = ${quote(value, "'")}`);
  if (params.has('database')) statements.unshift(`USE ${quote(params.get('database')!, '`')}`);
  if (method === 'GET') statements.push('SET readonly = 2');
  return statements.join(';\n');
}

async function readBody(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BODY_BYTES)
      throw new HttpError(413, 'The body is larger than the limit of 256 MiB.');
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (!isUtf8(body)) throw new HttpError(415, 'The body must be uncompressed UTF-8 text.');
  return body.toString();
}

/** SQL can read and write this user's files, so no web page may reach the server, by any host name. */
function refuseBrowsers({ headers }: IncomingMessage): void {
  if (
    !LOOPBACK_HOST.test(headers.host ?? '') ||
    headers.origin ||
    (headers['sec-fetch-site'] ?? 'none') !== 'none'
  ) {
    throw new HttpError(403, 'Requests from web pages and other hosts are refused.');
  }
}

/** Puts a data folder behind ClickHouse's HTTP interface, on loopback. For development and tests. */
export async function serveHttp(
  folder: string,
  port: number,
): Promise<{ url: string; close(): Promise<void> }> {
  const { Session } = await import('chdb');
  // Holds the engine and the folder's lock between requests.
  const holder = openStore(folder, (path) => new Session(path));
  const inTurn = pLimit(1);

  /** A session for each request, so that its settings reach no other. */
  async function execute(setup: string, sql: string, format: string): Promise<Uint8Array> {
    const session = new Session(holder.path);
    try {
      await session.queryAsync(setup);
      return (await session.queryAsync(sql, { format })).bytes();
    } finally {
      session.close();
    }
  }

  async function answer(request: IncomingMessage): Promise<Uint8Array | string> {
    refuseBrowsers(request);
    const { pathname, searchParams: params } = new URL(request.url ?? '/', 'http://localhost');
    const sql = [params.get('query'), await readBody(request)].filter(Boolean).join('\n');
    if (pathname === '/ping' || !sql) return 'Ok.\n';
    return inTurn(
      execute,
      preamble(request.method, params),
      sql,
      params.get('default_format') ?? 'TabSeparated',
    );
  }

  const server = createServer(
    { maxHeaderSize: 1024 * 1024 },
    (request: IncomingMessage, response: ServerResponse) => {
      const headers = {
        'content-type': 'text/plain; charset=utf-8',
        'x-content-type-options': 'nosniff',
        'x-clickhouse-query-id': randomUUID(),
      };
      answer(request).then(
        (body) => response.writeHead(200, headers).end(body),
        (error: unknown) =>
          response
            .writeHead(error instanceof HttpError ? error.status : 400, headers)
            .end(`${(error as Error).message}\n`),
      );
    },
  );
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    holder.close();
    throw new UserError(
      `Cannot listen on port ${port}: ${(error as NodeJS.ErrnoException).code}. Choose another with --port.`,
    );
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close(): Promise<void> {
      await once(server.close(), 'close');
      await inTurn(() => holder.close());
    },
  };
}
