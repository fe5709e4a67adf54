import { PUBLIC_VIEWS } from '../dictionary/index.js';
import type { Engine, Statement } from './engine.js';
import { refusal } from './protocol.js';

/** `readonly` comes last, and then no setting can change. */
const LIMITS: Statement['settings'] = [
  ['max_execution_time', '60'],
  ['max_memory_usage', '2000000000'],
  ['max_result_bytes', '500000000'],
  ['readonly', '1'],
];

const CLIENT_SETTINGS =
  /^(?:param_\w+|output_format_(?:json|pretty|decimal)_\w+|date_time_output_format|format_csv_delimiter)$/;
const SYSTEM_TABLES = ['one', 'numbers', 'tables', 'columns', 'databases', 'functions', 'settings'];
const SAFE_FUNCTIONS = `
  numbers values format generate_series bar transform materialize version currentDatabase currentUser toTypeName
  formatReadableSize formatReadableQuantity formatReadableTimeDelta rowNumberInAllBlocks byteSize throwIf _CAST caseWithExpression`;

/** Table functions, and every function of a kind that can reach outside its arguments, under each of its names. */
const RISKY_FUNCTIONS = `
  WITH (SELECT groupArray(name) FROM system.functions
        WHERE categories IN ('Other', 'Internal', 'Introspection', 'AI', 'Dictionary', 'Embedded Dictionary', 'Machine Learning', 'Time Series')) AS risky
  SELECT name FROM system.functions WHERE has(risky, name) OR has(risky, alias_to)
  UNION ALL SELECT name FROM system.table_functions`;

const STATEMENTS = /^(?:SelectWithUnionQuery|DescribeQuery|ShowTables|ExistsTableQuery)\b/;

/** What a line of ClickHouse's own syntax tree asks for that is not allowed. Text in a query can add lines, but hide none. */
function faultIn(
  line: string,
  functions: Set<string>,
  hidden: Set<string>,
  takesFunctions: boolean,
): string | undefined {
  const [, node = '', rest = ''] = /^ *(\w+) ?(.*)$/s.exec(line) ?? [];
  if (node === 'Set') return 'SETTINGS';
  if (node === 'ColumnsApplyTransformer') return 'APPLY';
  const [name = ''] = rest.split(' ');
  const mayBeCalled = node === 'Function' || (node === 'Identifier' && takesFunctions);
  if (mayBeCalled && functions.has(name.toLowerCase())) return `the function ${name}`;
  if (node !== 'Identifier' && node !== 'TableIdentifier') return undefined;
  const parts = name.split('.');
  const foreign =
    parts.length > 1 &&
    hidden.has(`${parts[0]}.`) &&
    !(parts[0] === 'system' && SYSTEM_TABLES.includes(parts[1]!));
  return foreign || parts.some((part) => hidden.has(part)) ? `the table ${name}` : undefined;
}

/**
 * Runs one query over the documented views. ClickHouse's `readonly` is not enough: under it, chDB still reads files with
 * `file()`, writes them with INTO OUTFILE, and shows every table, the pseudonym key's among them.
 */
export function readOnly(engine: Engine): (statement: Statement) => Promise<Uint8Array> {
  const lines = async (sql: string, settings: Statement['settings'] = []): Promise<string[]> =>
    Buffer.from(await engine.execute({ sql, format: 'TSVRaw', settings: [...settings, ...LIMITS] }))
      .toString()
      .split('\n')
      .filter(Boolean);
  let functions: Set<string> | undefined;

  return async ({ sql, format, database, settings }) => {
    const setting = settings.find(([name]) => !CLIENT_SETTINGS.test(name));
    if (setting)
      throw refusal(403, `This SQL is read-only, and the setting ${setting[0]} cannot be changed.`);
    if (database && database !== 'default') throw refusal(403, 'The only database is default.');
    if (!/^\w+$/.test(format)) throw refusal(400, 'The format is not a name.');

    // Formatting parses exactly one statement. What runs is that text, which is also what is checked.
    const [formatted] = await lines(
      `SELECT hex(formatQuerySingleLine(unhex('${Buffer.from(sql).toString('hex')}')))`,
      [['max_query_size', '3000000']],
    );
    const query = Buffer.from(formatted!, 'hex').toString();
    if (!/^\(*(?:SELECT|WITH|DESCRIBE|SHOW TABLES|EXISTS)\b/.test(query))
      throw refusal(403, 'This SQL is read-only: only SELECT, DESCRIBE, EXISTS and SHOW TABLES are allowed.');
    // EXPLAIN would take the query's trailing clauses for its own, and act on them.
    const [clause] = /\b(?:INTO OUTFILE(?= ')|SETTINGS(?= \S+ = ))/.exec(query) ?? [];
    if (clause) throw refusal(403, `This SQL is read-only, and cannot use ${clause}.`);
    const tree = await lines(`EXPLAIN AST ${query.replace(/ FORMAT `?\w+`?$/, '')}`, settings);

    const safe = SAFE_FUNCTIONS.toLowerCase().split(/\s+/);
    functions ??= new Set(
      (await lines(RISKY_FUNCTIONS)).map((name) => name.toLowerCase()).filter((name) => !safe.includes(name)),
    );
    const tables = await lines(
      "SELECT name FROM system.tables WHERE database = 'default' UNION ALL SELECT name || '.' FROM system.databases WHERE name != 'default'",
    );
    const hidden = new Set(tables.filter((name) => !PUBLIC_VIEWS.includes(name)));
    // These take a function by its bare name, as in arrayMap(file, paths).
    const takesFunctions = tree.some((line) => /^ *Function (?:array|map)\w/i.test(line));
    const fault = STATEMENTS.test(tree[0] ?? '')
      ? tree.map((line) => faultIn(line, functions!, hidden, takesFunctions)).find(Boolean)
      : 'this statement';
    if (fault) throw refusal(403, `This SQL is read-only, and cannot use ${fault}.`);
    return engine.execute({ sql: query, format, settings: [...settings, ...LIMITS] });
  };
}
