import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { type ClickHouseClient, ClickHouseError, ClickHouseLogLevel, createClient } from '@clickhouse/client';
import pLimit from 'p-limit';
import { type Query, type Settings, Unavailable, Unfit, UserError } from '@coursepulse/core';
import { openStore, storePath } from './embedded.js';
import { announcedUrl, dropAnnouncement, takeLease } from './sharing.js';

interface Server {
  url: string;
  replicated?: boolean;
}

/** A ClickHouse server, an embedded store in a folder, or an embedded one that is gone when closed. */
export type Location = Server | { folder: string } | 'temporary';

export type Params = Record<string, unknown>;

/** Server errors that pass by themselves. */
const PASSING = new Set([
  'ABORTED',
  'KEEPER_EXCEPTION',
  'MEMORY_LIMIT_EXCEEDED',
  'NETWORK_ERROR',
  'NOT_ENOUGH_SPACE',
  'REPLICA_IS_NOT_IN_QUORUM',
  'SOCKET_TIMEOUT',
  'TABLE_IS_READ_ONLY',
  'TIMEOUT_EXCEEDED',
  'TOO_FEW_LIVE_REPLICAS',
  'TOO_MANY_PARTS',
  'TOO_MANY_SIMULTANEOUS_QUERIES',
  'UNKNOWN_STATUS_OF_INSERT',
  'UNSATISFIED_QUORUM_FOR_PREVIOUS_WRITE',
]);

/** Server errors that one row can cause. */
const BAD_VALUE = /^(CANNOT_PARSE_|CANNOT_READ_|INCORRECT_DATA|DECIMAL_OVERFLOW|VALUE_IS_OUT_OF_RANGE)/;

/** An insert is on most replicas before it is acknowledged, and a replica that lacks one refuses to answer. */
const QUORUM = {
  insert_quorum: 'auto',
  insert_quorum_parallel: 0,
  select_sequential_consistency: '1',
} as const;

/** Keeps a list of digests under a server's limit of 128 kB for one URL parameter. */
const KEYS_PER_SERVER_QUERY = 3_500;
const CONCURRENT_QUERIES = 3;
const OPTIONS = { log: { level: ClickHouseLogLevel.OFF }, application: 'coursepulse' };

export function serverOf({ CLICKHOUSE_URL: url, CLICKHOUSE_REPLICATED }: Settings): Server | undefined {
  return url ? { url, replicated: CLICKHOUSE_REPLICATED === 'on' } : undefined;
}

export function hasStore(folder: string): boolean {
  return existsSync(storePath(folder));
}

/** SQL for a parameter that holds digests joined by commas. It parses faster than an array does. */
export function listParameter(name: string): string {
  return `splitByChar(',', {${name}:String})`;
}

/** The official ClickHouse client, on a server or on chDB. Text always travels as parameters or data. */
export class Warehouse {
  /** A chDB connection runs one query at a time, so each query in flight has a client to itself. */
  private readonly idle: ClickHouseClient[];
  private readonly limit = pLimit(CONCURRENT_QUERIES);

  private release?: () => void;

  /** `holder` is the address of the `serve` that holds an embedded store. */
  private constructor(
    private readonly connect: () => ClickHouseClient,
    private readonly server?: string,
    private readonly holder?: string,
    readonly replicated = false,
  ) {
    this.idle = [connect()];
  }

  /** A folder that `serve` holds is reached through it. */
  static async open(location: Location): Promise<Warehouse> {
    if (typeof location === 'object' && 'url' in location) return Warehouse.onServer(location);
    const { createChdbConnection: chdb } = await import('chdb/connection');
    const inProcess = (connect: () => unknown): Warehouse =>
      new Warehouse(() =>
        createClient({ ...OPTIONS, connection: connect() } as Parameters<typeof createClient>[0]),
      );
    if (location === 'temporary') return inProcess(chdb);
    try {
      const warehouse = inProcess(() => openStore(location.folder, (path) => chdb({ path })));
      dropAnnouncement(location.folder);
      return warehouse;
    } catch (error) {
      const holder = announcedUrl(location.folder);
      if (!holder) throw error;
      return Warehouse.onServer({ url: holder }, holder);
    }
  }

  private static onServer({ url, replicated }: Server, holder?: string): Warehouse {
    // An insert is acknowledged once it is on disk, and a failed query is never a short result.
    const settings = { async_insert: 0, wait_end_of_query: 1, ...(replicated && QUORUM) } as const;
    const connect = (): ClickHouseClient =>
      createClient({ ...OPTIONS, url, request_timeout: 300_000, clickhouse_settings: settings });
    return new Warehouse(connect, new URL(url).origin, holder, replicated);
  }

  /** Has the `serve` that holds this store, if one does, write nothing until this is closed. */
  async becomeOnlyWriter(): Promise<void> {
    if (this.holder) this.release = await takeLease(this.holder);
  }

  readonly query: Query = (query, params = {}) =>
    this.call(async (client) =>
      (await client.query({ query, query_params: params, format: 'JSONEachRow' })).json(),
    );

  /** Runs the query once for each slice of `keys`, with the parameters made from that slice. */
  async lookUp<Key, Row>(
    query: string,
    keys: readonly Key[],
    params: (slice: Key[]) => Params,
  ): Promise<Row[]> {
    const results: Row[][] = [];
    for (const slice of this.slices(keys, this.server ? KEYS_PER_SERVER_QUERY : keys.length))
      results.push(await this.query<Row>(query, params(slice)));
    return results.flat();
  }

  /** Cuts keys into lists that fit in one query. */
  *slices<Key>(keys: readonly Key[], size: number = KEYS_PER_SERVER_QUERY): Generator<Key[]> {
    for (let from = 0; from < keys.length; from += size) yield keys.slice(from, from + size);
  }

  async command(query: string, params: Params = {}): Promise<void> {
    await this.call((client) => client.command({ query, query_params: params }));
  }

  /** Each row holds the values of `columns`, in order. */
  async insert(table: string, columns: string[], values: readonly unknown[][]): Promise<void> {
    if (values.length === 0) return;
    try {
      await this.call((client) =>
        client.insert({ table, columns: columns as [string], values, format: 'JSONCompactEachRow' }),
      );
    } catch (error) {
      // The server's message would quote the rows.
      if (!(error instanceof UserError)) throw error;
      const { type = 'no reason given' } = error.cause as ClickHouseError;
      const Refusal = BAD_VALUE.test(type) ? Unfit : UserError;
      throw new Refusal(`ClickHouse refused an insert into ${table}: ${type}.`);
    }
  }

  /** A user's own statement, with its result in a ClickHouse output format. */
  exec(query: string, format: string, params: Params = {}): Promise<Readable> {
    return this.call(
      async (client) =>
        (
          await client.exec({
            query,
            query_params: params,
            clickhouse_settings: { default_format: format as 'JSON' },
          })
        ).stream,
    );
  }

  /** Call it when no query is running. */
  async close(): Promise<void> {
    for (const client of this.idle.splice(0)) await client.close();
    this.release?.();
  }

  private async call<T>(work: (client: ClickHouseClient) => Promise<T>): Promise<T> {
    try {
      return await this.limit(() => {
        const client = this.idle.pop() ?? this.connect();
        return work(client).finally(() => this.idle.push(client));
      });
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
