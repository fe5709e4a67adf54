import { migrate } from './migrations.js';
import { Warehouse } from './warehouse.js';

const warehouse = await Warehouse.open('temporary');
afterAll(() => warehouse.close());

/** chDB cannot replicate, so this stands in for a server and notes what it is told. */
function server(engine, replicated) {
  const commands = [];
  const query = (sql) => Promise.resolve(sql.includes('system.databases') ? [{ engine }] : []);
  return { replicated, commands, query, command: (sql) => commands.push(sql), insert: () => undefined };
}

test('with replication, ClickHouse parses every table as a replicated one', async () => {
  const cluster = server('Replicated', true);
  await migrate(cluster);
  const parsed = await warehouse.query(
    'SELECT formatQuerySingleLine(arrayJoin({all:Array(String)})) AS sql',
    { all: cluster.commands },
  );
  const engines = parsed
    .filter(({ sql }) => sql.startsWith('CREATE TABLE'))
    .map(({ sql }) => /ENGINE = (\w+)/.exec(sql)[1]);
  expect(new Set(engines)).toEqual(new Set(['ReplicatedMergeTree', 'ReplicatedReplacingMergeTree']));
});

test('the setting and the database must agree before anything is created', async () => {
  for (const [cluster, message] of [
    [server('Atomic', true), 'ENGINE = Replicated'],
    [server('Replicated', false), 'CLICKHOUSE_REPLICATED=on'],
  ]) {
    await expect(migrate(cluster)).rejects.toThrow(message);
    expect(cluster.commands).toEqual([]);
  }
});
