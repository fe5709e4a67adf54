import type { Session } from 'chdb';
import pLimit, { type LimitFunction } from 'p-limit';
import { openStore } from '../embedded.js';

export interface Statement {
  sql: string;
  format: string;
  database?: string;
  /** Settings and `param_*` values, applied in order. */
  settings: [name: string, value: string][];
}

function quote(text: string, mark: string): string {
  return mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`) + mark;
}

/** Runs other programs' statements on an embedded store, so many at a time. It holds the folder's lock until it is closed. */
export class Engine {
  private readonly running = new Set<Promise<unknown>>();

  private constructor(
    private readonly holder: Session,
    private readonly newSession: (path: string) => Session,
    private readonly inTurn: LimitFunction,
  ) {}

  static async open(folder: string, atOnce = 1): Promise<Engine> {
    const chdb = await import('chdb');
    const newSession = (path: string): Session => new chdb.Session(path);
    return new Engine(openStore(folder, newSession), newSession, pLimit(atOnce));
  }

  /** A session for each statement, so that its settings reach no other. */
  execute({ sql, format, database, settings }: Statement): Promise<Uint8Array> {
    const setup = settings.map(([name, value]) => `SET ${quote(name, '`')} = ${quote(value, "'")}`);
    if (database) setup.unshift(`USE ${quote(database, '`')}`);
    const result = this.inTurn(async () => {
      const session = this.newSession(this.holder.path);
      try {
        await session.queryAsync(setup.join(';\n'));
        return (await session.queryAsync(sql, { format })).bytes();
      } finally {
        session.close();
      }
    });
    this.running.add(result);
    return result.finally(() => this.running.delete(result));
  }

  async close(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
    this.holder.close();
  }
}
