import type { Session } from 'chdb';
import pLimit from 'p-limit';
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

/** Runs other programs' statements on an embedded store, one at a time. It holds the folder's lock until it is closed. */
export class Engine {
  private readonly inTurn = pLimit(1);

  private constructor(
    private readonly holder: Session,
    private readonly newSession: (path: string) => Session,
  ) {}

  static async open(folder: string): Promise<Engine> {
    const chdb = await import('chdb');
    const newSession = (path: string): Session => new chdb.Session(path);
    return new Engine(openStore(folder, newSession), newSession);
  }

  /** A session for each statement, so that its settings reach no other. */
  execute({ sql, format, database, settings }: Statement): Promise<Uint8Array> {
    const setup = settings.map(([name, value]) => `SET ${quote(name, '`')} = ${quote(value, "'")}`);
    if (database) setup.unshift(`USE ${quote(database, '`')}`);
    return this.inTurn(async () => {
      const session = this.newSession(this.holder.path);
      try {
        await session.queryAsync(setup.join(';\n'));
        return (await session.queryAsync(sql, { format })).bytes();
      } finally {
        session.close();
      }
    });
  }

  close(): Promise<void> {
    return this.inTurn(() => this.holder.close());
  }
}
