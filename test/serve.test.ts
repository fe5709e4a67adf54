import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { createClient } from '@clickhouse/client';
import { cli, ok, query, start } from './support/cli.js';
import { scratch, until } from './support/scratch.js';

const { file, path } = scratch();
const data = path();
const own = file('a file of this test\n');
let server;
let url;

async function serving(folder, env) {
  const started = start(['serve', '--data', folder, '--port', '0'], { env });
  await until(() => started.stdout || started.child.exitCode !== null);
  return [started, started.stdout.trim()];
}
beforeAll(async () => ([server, url] = await serving(data)));
afterAll(async () =>
  expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/secret/) }),
);

const post = (to, body, headers = {}) => fetch(url + to, { method: 'POST', body, headers });
const ingest = async (to, ...rest) => (await post(`/ingest/${to}`, ...rest)).json();
const sql = async (text) => (await (await post('/', text)).text()).trim();
const status = (headers, to = '/?query=SELECT+1') =>
  new Promise((resolve) =>
    request(url + to, { headers }, (response) => resolve(response.resume().statusCode)).end(),
  );

test("rows are stored when the answer comes, and ClickHouse's own client reads them", async () => {
  const body = 'Comment;course_id;rating\nGreat teacher.;c;5\nsecret words;c;9\n';
  expect(await ingest('reviews?map=text=Comment', body)).toMatchObject({
    read: 2,
    stored: 1,
    rejected: 1,
    reasons: [{ count: 1, reason: expect.stringContaining('rating') }],
  });
  expect(await ingest('reviews?map=text=Comment', body)).toMatchObject({ stored: 0, duplicate: 1 });
  const client = createClient({ url });
  const result = await client.query({
    query: 'SELECT reviews, mean_rating FROM course_health WHERE course_id = {id:String}',
    query_params: { id: 'c' },
    format: 'JSONEachRow',
  });
  expect([await result.json(), await client.ping()]).toEqual([
    [{ reviews: 1, mean_rating: 5 }],
    { success: true },
  ]);
  await client.close();
  expect(await sql('SELECT count() FROM dead_letters')).toBe('1');
});

test('equal JSON events in two requests are two, unless they share an idempotency key', async () => {
  const send = async (headers) =>
    (
      await ingest('attempts', '{"learner_id":"ann","course_id":"j","exercise_id":"e","correct":0}', {
        'content-type': 'application/json',
        ...headers,
      })
    ).stored;
  expect([
    await send(),
    await send(),
    await send({ 'idempotency-key': 'k' }),
    await send({ 'idempotency-key': 'k' }),
  ]).toEqual([1, 1, 1, 0]);
});

test('run and sql work on the folder, in turn with requests', async () => {
  const rows = (from) =>
    `learner_id,course_id,exercise_id,correct,attempted_at\n${[0, 1, 2].map((i) => `bob,t,e,1,2026-01-05T09:${from + i}:00Z\n`).join('')}`;
  await ingest('attempts', rows(10));
  await Promise.all([
    ok(['run', '--attempts', file(rows(20)), '--data', data]),
    ok(['run', '--attempts', file(rows(30)), '--data', data]),
    ingest('attempts', rows(40)),
  ]);
  await ingest('attempts', rows(50));
  const positions = await query(
    data,
    "SELECT position FROM attempts WHERE course_id = 't' ORDER BY attempted_at",
  );
  expect(positions).toEqual(Array.from({ length: 15 }, (_, i) => ({ position: i + 1 })));
  expect(await cli(['serve', '--data', data, '--port', '0'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Only one process'),
  });
});

test.each([
  ['/ingest/reviews', 'a,b\n1,2\n', 400, 'text'],
  ['/ingest/reviews?mapp=x', 'text\nhi\n', 400, "unknown option '--mapp"],
  ['/ingest/grades', '', 404, '/ingest/reviews'],
  ['/ingest/reviews', 'text,rating\nhi,9\n', 422, 'rating'],
])('%s with %j is refused', async (to, body, code, message) => {
  const response = await post(to, body);
  expect([response.status, await response.text()]).toEqual([code, expect.stringContaining(message)]);
});

test.each([
  'DROP VIEW reviews',
  "INSERT INTO review_rows (id) VALUES ('x')",
  'SELECT 1; DROP VIEW reviews',
  'SET readonly = 0',
  'SELECT 1 SETTINGS readonly = 0',
  'SELECT 1 FORMAT CSV SETTINGS max_threads = 1',
  `SELECT * FROM file('${own}', LineAsString)`,
  `SELECT file('${own}')`,
  `SELECT \`file\`('${own}') AS \`a\n b\``,
  `SELECT * APPLY file FROM (SELECT '${own}')`,
  `SELECT arrayMap(file, ['${own}'])`,
  `DESCRIBE file('${own}', LineAsString)`,
  `SELECT 1 INTO OUTFILE '${own}.out'`,
  `SELECT 1 into /* a gap */ outfile '${own}.out' FORMAT CSV`,
  'SELECT * FROM pseudonym_keys',
  'SELECT * FROM default.`pseudonym_keys`',
  'SELECT 1 WHERE (1, 2, 3) IN pseudonym_keys',
  "SELECT * FROM merge('^pseudo')",
  'SELECT * FROM system.disks',
  "SELECT getServerSetting('path')",
])('SQL refuses %j', async (statement) => {
  const response = await post('/', statement);
  expect([response.ok, await response.text()]).toEqual([
    false,
    expect.stringMatching(/read-only|Multi-statements/),
  ]);
  expect([existsSync(`${own}.out`), await sql('EXISTS reviews')]).toEqual([false, '1']);
});

test('SQL refuses URLs, settings and tables that come as parameters', async () => {
  expect(await sql(`SELECT * FROM url('${url}/ping', LineAsString)`)).toContain(
    'cannot use the function url',
  );
  expect(await (await post('/?readonly=0', 'SELECT 1')).text()).toContain(
    'the setting readonly cannot be changed',
  );
  expect(
    await (await post('/?param_f=file', `SELECT arrayMap({f:Identifier}, ['${own}'])`)).text(),
  ).toContain('read-only');
  expect(await (await post('/?param_t=pseudonym_keys', 'SELECT * FROM {t:Identifier}')).text()).toContain(
    'read-only',
  );
});

test.each([
  ["SELECT 'file(x) INTO OUTFILE y' -- a remark", 'file(x) INTO OUTFILE y'],
  [
    'WITH t AS (SELECT number AS n FROM numbers(3)) SELECT sumIf(n, n > 0)::String, CASE WHEN 1 THEN 2 END FROM t FORMAT CSV;',
    '"3",2',
  ],
  ["SELECT count() FROM mastery_as_of(moment = '2000-01-01')", '0'],
  ["SHOW TABLES LIKE 'course_health'", 'course_health'],
])('SQL answers %j', async (statement, answer) => expect(await sql(statement)).toBe(answer));

test('other origins and hosts are refused, but a link may open the dashboard', async () => {
  const link = { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' };
  const refused = [
    { origin: 'http://other.example' },
    { origin: 'null' },
    { host: 'other.example' },
    { 'sec-fetch-site': 'same-site' },
    link,
  ];
  expect(await Promise.all(refused.map((headers) => status(headers)))).toEqual(refused.map(() => 403));
  expect([await status({ origin: url }), await status(link, '/')]).toEqual([200, 200]);
});

test('any other address needs a token, and a token is then needed for everything', async () => {
  expect(await cli(['serve', '--data', path(), '--host', '0.0.0.0'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs a token'),
  });
  const [folder, password] = [path(), 'a token of some length'];
  const [guarded, address] = await serving(folder, { COURSEPULSE_TOKEN: password });
  const codes = await Promise.all(
    ['/', '/?query=SELECT+1', '/export/reviews.csv', '/evidence?source=reviews'].map(
      async (to) => (await fetch(address + to)).status,
    ),
  );
  const client = createClient({ url: address, password });
  const answer = await (await client.query({ query: 'SELECT 1 AS one', format: 'JSONEachRow' })).json();
  await client.close();
  await guarded.stop('SIGKILL');
  expect([codes, answer]).toEqual([[401, 401, 401, 401], [{ one: 1 }]]);
  expect(await query(folder, 'SELECT count() AS rows FROM reviews')).toEqual([{ rows: 0 }]);
});
