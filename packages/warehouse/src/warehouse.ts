import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { type ClickHouseClient, ClickHouseError, ClickHouseLogLevel, createClient } from '@clickhouse/client';
import pLimit, { type LimitFunction } from 'p-limit';
import { Unavailable, UserError } from '@coursepulse/core';
import { openStore, storePath } from './embedded.js';

/** A ClickHouse server, an embedded store in a folder, or an embedded one that is gone when closed. */
export type Location = { url: string } | { folder: string } | 'temporary';

type Params = Record<string, unknown>;

/** Server errors that pass by themselves. */
const PASSING = new Set([
  'KEEPER_EXCEPTION',
  'MEMORY_LIMIT_EXCEEDED',
  'NETWORK_ERROR',
  'SOCKET_TIMEOUT',
  'TABLE_IS_READ_ONLY',
  'TIMEOUT_EXCEEDED',
  'TOO_MANY_PARTS',
  'TOO_MANY_SIMULTANEOUS_QUERIES',
]);

/** Keeps a list of digests under the server's limit of 128 kB for one URL parameter. */
const KEYS_PER_QUERY = 2_500;

export function hasStore(folder: string): boolean {
  return existsSync(storePath(folder));
}

/** The official ClickHouse client, on a server or on chDB. Values always travel as parameters or data. */
export class Warehouse {
  private constructor(
    private readonly client: ClickHouseClient,
    private readonly limit: LimitFunction,
    private readonly server?: string,
  ) {}

  static async open(location: Location): Promise<Warehouse> {
    const options = { log: { level: ClickHouseLogLevel.OFF }, application: 'coursepulse' };
    if (typeof location === 'object' && 'url' in location) {
      const client = createClient({
        ...options,
        url: location.url,
        request_timeout: 300_000,
        // An insert is acknowledged once it is on disk, and a failed query is never a short result.
        clickhouse_settings: { async_insert: 0, wait_end_of_query: 1 },
      });
      return new Warehouse(client, pLimit(8), new URL(location.url).origin);
    }
    const { createChdbConnection: connect } = await import('chdb/connection');
    const connection =
      location === 'temporary' ? connect() : openStore(location.folder, (path) => connect({ path }));
    // A chDB connection has one set of query parameters, so queries take turns.
    return new Warehouse(
      createClient({ ...options, connection } as Parameters<typeof createClient>[0]),
      pLimit(1),
    );
  }

  query<Row>(query: string, params: Params = {}): Promise<Row[]> {
    return this.call(async () =>
      (await this.client.query({ query, query_params: params, format: 'JSONEachRow' })).json<Row>(),
    );
  }

  /** Runs the query once for each slice of `keys`, with the parameters made from that slice. */
  async lookUp<Key, Row>(
    query: string,
    keys: readonly Key[],
    params: (slice: Key[]) => Params,
  ): Promise<Row[]> {
    const results: Row[][] = [];
    for (let from = 0; from < keys.length; from += KEYS_PER_QUERY) {
      results.push(await this.query<Row>(query, params(keys.slice(from, from + KEYS_PER_QUERY))));
    }
    return results.flat();
  }

  async command(query: string): Promise<void> {
    await this.call(() => this.client.command({ query }));
  }

  async insert(table: string, values: readonly object[]): Promise<void> {
    if (values.length === 0) return;
    try {
      // By default a field with no column is dropped without a word.
      const settings = { input_format_skip_unknown_fields: 0 } as const;
      await this.call(() =>
        this.client.insert({ table, values, format: 'JSONEachRow', clickhouse_settings: settings }),
      );
    } catch (error) {
      // The server's message would quote the rows.
      if (!(error instanceof UserError)) throw error;
      const { type = 'no reason given' } = error.cause as ClickHouseError;
      throw new UserError(`ClickHouse refused an insert into ${table}: ${type}.`);
    }
  }

  /** A user's own statement, with its result in a ClickHouse output format. */
  exec(query: string, format: string): Promise<Readable> {
    return this.call(
      async () =>
        (await this.client.exec({ query, clickhouse_settings: { default_format: format as 'JSON' } })).stream,
    );
  }

  close(): Promise<void> {
    return this.limit(() => this.client.close());
  }

  private async call<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await this.limit(work);
    } catch (error) {
      const { message, code, type } = error as ClickHouseError;
      const refused = error instanceof ClickHouseError || !this.server;
      if (refused && !PASSING.has(type ?? ''))
        throw new UserError(`ClickHouse: ${message.trim()}`, { cause: error });
      const where = this.server ? ` at ${this.server}` : '';
      throw new Unavailable(`ClickHouse${where} is unavailable: ${type ?? (message.slice(0, 200) || code)}.`);
    }
  }
}
