import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import type { MiddlewareHandler } from 'hono';
import { auth } from 'hono/utils/basic-auth';
import { timingSafeEqual } from 'hono/utils/buffer';
import { UserError } from '@coursepulse/core';
import { refusal } from './protocol.js';

export interface Listening {
  url: string;
  /** Waits for the requests in hand. */
  close(): Promise<void>;
}

export function isLoopback(host: string): boolean {
  return /^(?:127(?:\.\d{1,3}){3}|localhost|::1|\[::1\])$/i.test(host);
}

/**
 * Refuses other sites' pages. With `loopback` it also refuses other host names, by which a page could pass for the
 * server's own. Only a server that `hasPages` lets its own pages call it, and links open its front page.
 */
export function ownOriginOnly({
  loopback,
  hasPages,
}: {
  loopback: boolean;
  hasPages: boolean;
}): MiddlewareHandler {
  return async ({ req }, next) => {
    const url = new URL(req.url);
    const [origin, site = 'none'] = [req.header('origin'), req.header('sec-fetch-site')];
    const ownPage =
      (site === 'none' || site === 'same-origin') && (!origin || URL.parse(origin)?.host === url.host);
    const link =
      req.method === 'GET' &&
      req.header('sec-fetch-dest') === 'document' &&
      url.pathname === '/' &&
      !url.searchParams.has('query');
    const allowed = hasPages ? ownPage || link : !origin && site === 'none';
    if (!allowed || (loopback && !isLoopback(url.hostname)))
      throw refusal(403, 'Requests from other web pages and hosts are refused.');
    await next();
  };
}

/** Takes the token as a password, which browsers and ClickHouse's clients can send, or as a bearer token. */
export function tokenRequired(token: string): MiddlewareHandler {
  return async ({ req }, next) => {
    const given =
      auth(req.raw)?.password ??
      req.header('x-clickhouse-key') ??
      /^Bearer (.+)$/i.exec(req.header('authorization') ?? '')?.[1] ??
      '';
    if (!(await timingSafeEqual(token, given)))
      throw refusal(401, 'Give the token as the password, with any user name.', {
        'www-authenticate': 'Basic realm="coursepulse"',
      });
    await next();
  };
}

export async function listen(
  fetch: Parameters<typeof createAdaptorServer>[0]['fetch'],
  host: string,
  port: number,
): Promise<Listening> {
  const server = createAdaptorServer({
    fetch,
    overrideGlobalObjects: false,
    serverOptions: { maxHeaderSize: 1024 * 1024 },
  }) as Server;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(
      `Cannot listen on port ${port} of ${host}: ${(error as NodeJS.ErrnoException).code}. Choose another with --port.`,
    );
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close(): Promise<void> {
      // A client that keeps its connection open after its answer must not hold the server up.
      const sweep = setInterval(() => server.closeIdleConnections(), 100);
      await once(server.close(), 'close');
      clearInterval(sweep);
    },
  };
}
