import { randomBytes } from 'node:crypto';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { log, type Settings, UserError } from '@coursepulse/core';
import type { ImportOptions } from '@coursepulse/importers';
import type { Own } from '@coursepulse/pipeline';
import { announce, migrate, Refresher, refreshRollups, Warehouse } from '@coursepulse/warehouse';
import {
  answerSql,
  Engine,
  isLoopback,
  listen,
  ownOriginOnly,
  readOnly,
  serveHttp,
  tokenRequired,
} from '@coursepulse/warehouse/http';
import { dashboard } from './dashboard.js';
import { ingestion } from './ingestion.js';
import { Intake } from './intake.js';

export interface ServeOptions {
  data: string;
  host: string;
  port: number;
  /** Reads a request's query parameters as `run` reads its options. */
  importOptions: (params: URLSearchParams) => ImportOptions;
}

const MAX_SQL_MIB = 1;

function answerFailure(error: Error): Response {
  if (error instanceof HTTPException) return error.getResponse();
  if (error instanceof UserError) return Response.json({ error: error.message }, { status: 400 });
  log.error(
    { cause: error.name, at: error.stack?.split('\n').find((line) => line.startsWith('    at ')) },
    'A request failed.',
  );
  return Response.json({ error: 'The request failed. It is safe to send it again.' }, { status: 500 });
}

/** Holds an embedded store and serves it, until `own` closes everything. Returns the address. */
export async function startServer(
  { data, host, port, importOptions }: ServeOptions,
  settings: Settings,
  own: Own,
): Promise<string> {
  const token = settings.COURSEPULSE_TOKEN;
  if (!token && !isLoopback(host))
    throw new UserError('Any address but loopback needs a token. Set COURSEPULSE_TOKEN.');
  const engine = own(await Engine.open(data));
  const warehouse = own(await Warehouse.open({ folder: data }));
  await migrate(warehouse);
  await refreshRollups(warehouse);
  const refresher = own(new Refresher(warehouse));
  const intake = own(new Intake(warehouse, settings, () => refresher.touch()));

  // Other commands of this user reach the store here, with a secret that is kept in the store's private folder.
  const secret = randomBytes(24).toString('hex');
  const inner = own(
    await serveHttp(data, 0, { token: secret, standAside: (work) => intake.standAside(work) }),
  );
  announce(data, inner.url.replace('//', `//default:${secret}@`));

  const execute = readOnly(engine);
  const app = new Hono().onError(answerFailure);
  app.use(
    secureHeaders({ strictTransportSecurity: false }),
    ownOriginOnly({ loopback: isLoopback(host), hasPages: true }),
  );
  app.get('/ping', (context) => context.text('Ok.\n'));
  if (token) app.use(tokenRequired(token));
  app.route('/ingest', ingestion(intake.feed, importOptions));
  app.on(['GET', 'POST'], '/', async (context, next) => {
    await refresher.catchUp();
    const isSql = context.req.method === 'POST' || context.req.query('query') !== undefined;
    return isSql ? answerSql(context, MAX_SQL_MIB, execute) : next();
  });
  app.route('/', dashboard(warehouse));
  return own(await listen(app.fetch, host, port)).url;
}
