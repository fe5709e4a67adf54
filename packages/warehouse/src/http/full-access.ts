import { once } from 'node:events';
import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { Engine } from './engine.js';
import { listen, type Listening, ownOriginOnly, tokenRequired } from './listen.js';
import { answerSql } from './protocol.js';

/** So that a worker's look-up does not wait for another's insert, or for a refresh. */
const AT_ONCE = 4;

export interface Sharing {
  token: string;
  /** Runs `work` while this process writes nothing. */
  standAside: (work: () => Promise<unknown>) => Promise<unknown>;
}

/**
 * Puts a data folder behind ClickHouse's HTTP interface, on loopback. Its SQL can read and write this user's files, so
 * no web page may reach it. With `sharing`, a client is the only writer for as long as it keeps `/lease` open.
 */
export async function serveHttp(folder: string, port: number, sharing?: Sharing): Promise<Listening> {
  const engine = await Engine.open(folder, AT_ONCE);
  const app = new Hono<{ Bindings: HttpBindings }>().use(ownOriginOnly({ loopback: true, hasPages: false }));
  if (sharing) {
    app.use(tokenRequired(sharing.token)).post('/lease', ({ env }) => {
      const released = once(env.outgoing, 'close');
      const held = new Response(
        new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from('Ok.\n')) }),
      );
      return new Promise<Response>((grant) => void sharing.standAside(() => (grant(held), released)));
    });
  }
  app.all('*', (context) =>
    answerSql(context, 256, (statement) => {
      if (context.req.method === 'GET') statement.settings.push(['readonly', '2']);
      return engine.execute(statement);
    }),
  );
  try {
    const server = await listen(app.fetch, '127.0.0.1', port);
    return { url: server.url, close: () => server.close().then(() => engine.close()) };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
