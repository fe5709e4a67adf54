import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import * as fc from 'fast-check';
import getPort from 'get-port';
import { Unavailable } from '@coursepulse/core';
import { digest } from '@coursepulse/events';
import { start } from '../../../test/support/cli.js';
import { attempt, minute } from '../../../test/support/records.js';
import { scratch, until } from '../../../test/support/scratch.js';
import { appendToLog, readLogs } from './attempt-log.js';
import { migrate, requireMigrated } from './migrations.js';
import { activateModels, activeModels } from './models.js';
import { pseudonymKey } from './pseudonym-key.js';
import { assignRevisions } from './revisions.js';
import { storedVersions, storeRecords } from './rows.js';
import { Warehouse } from './warehouse.js';

const { path } = scratch();
let server;
let url;
beforeAll(async () => {
  server = start(['warehouse', '--data', path(), '--port', '0']);
  await until(() => server.stdout);
  url = server.stdout.trim().split('=')[1];
});
afterAll(async () => expect((await server.stop()).code).toBe(0));

describe.each(['embedded', 'over HTTP'])('%s', (mode) => {
  let warehouse;
  beforeAll(async () => {
    warehouse = await Warehouse.open(mode === 'embedded' ? 'temporary' : { url });
    await migrate(warehouse);
  });
  afterAll(() => warehouse.close());

  test('migrations are safe to repeat, and data from a newer release is refused', async () => {
    expect(await migrate(warehouse)).toEqual([]);
    await warehouse.command('TRUNCATE TABLE schema_migrations');
    await expect(requireMigrated(warehouse)).rejects.toThrow('Run `coursepulse migrate` first');
    expect(await migrate(warehouse)).toContain('0001_tables.sql');
    await warehouse.insert('schema_migrations', ['name'], [['9999_future.sql']]);
    await expect(migrate(warehouse)).rejects.toThrow('A newer coursepulse');
  });

  test('views show the highest version, before and after merges', async () => {
    const traced = (id, [revision, generation, trace], predicted, deleted = false) => {
      const record = attempt(id);
      return {
        ...record,
        envelope: { ...record.envelope, deleted, version: { revision, generation, trace } },
        position: id,
        predicted,
        mastery: [],
        tracing_model: '',
      };
    };
    const copies = [
      traced(1, [1767603600000001, 2, 3], 0.7),
      traced(1, [1767603600000001, 2, 2], 0.1),
      traced(1, [1767603600000001, 1, 9], 0.2),
      traced(1, [1767603600000000, 9, 9], 0.3),
      traced(2, [2, 1, 1], null, true),
      traced(2, [1, 1, 1], 0.9),
    ];
    await warehouse.command('SYSTEM STOP MERGES attempt_rows');
    for (const copy of [...copies, copies[0]]) await storeRecords(warehouse, 'labeled.attempts', [copy]);
    const live = () => warehouse.query('SELECT attempt_id, predicted = 0.7 AS exact FROM attempts');
    expect(await live()).toEqual([{ attempt_id: '1', exact: 1 }]);
    await warehouse.command('SYSTEM START MERGES attempt_rows');
    await warehouse.command('OPTIMIZE TABLE attempt_rows FINAL');
    expect(await live()).toEqual([{ attempt_id: '1', exact: 1 }]);
    expect([...(await storedVersions(warehouse, 'attempt', [attempt(1), attempt(3)])).values()]).toEqual([
      { revision: 1767603600000001, generation: 2 },
    ]);
  });

  test('the attempt log gives back exactly what was written, whatever the text', async () => {
    const label = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom("'; DROP TABLE x --", '\\N', 'a\tb\nc\\', '{x:String}'),
    );
    const fields = fc.record({
      exercise_id: label,
      skills: fc.array(label),
      correct: fc.oneof(
        fc.double({ min: 1e-9, max: 1, noNaN: true }),
        fc.nat(100).map((n) => n / 100),
      ),
      attempted_at: fc.option(fc.nat().map((ms) => minute(0) + ms)),
      sequence: fc.option(fc.integer({ min: 0, max: 2 ** 52 })),
    });
    let run = 0;
    await fc.assert(
      fc.asyncProperty(label, fc.array(fields, { minLength: 1 }), async (course_id, list) => {
        const learner = `learner-${run++}`;
        const entries = list.map((each, i) => {
          const record = attempt(i, { learner, ...each });
          return {
            attempt: { ...record, context: { ...record.context, course_id } },
            arrival: i + 1,
            generation: 1,
          };
        });
        await appendToLog(warehouse, [...entries, ...entries]);
        expect(await readLogs(warehouse, course_id, [digest(learner)])).toEqual(entries);
      }),
      { numRuns: 20 },
    );
  });

  test('new content is an edit, old content a replay, and a stated revision outranks order of arrival', async () => {
    const assign = (...contents) =>
      assignRevisions(
        warehouse,
        contents.map(([name, stated]) => ({ id: 'r1', digest: name, stated, deleted: name === 'gone' })),
      );
    expect(await assign(['first'], ['second'], ['first'])).toEqual([1, 2, 1]);
    expect(
      await assign(['second'], ['v5', 5], ['v4', 4], ['v5 again', 5], ['late original'], ['gone']),
    ).toEqual([2, 5001, 4001, 5002, 3, 5003]);
  });

  test('content that two preprocessors entered at once counts once, at its lowest revision', async () => {
    for (const revision of [7, 3, 9])
      await warehouse.insert('revisions', ['id', 'digest', 'revision'], [['raced', 'a', revision]]);
    const contents = ['a', 'b'].map((digest) => ({ id: 'raced', digest, deleted: false }));
    expect(await assignRevisions(warehouse, contents)).toEqual([3, 4]);
  });

  test('looks up more keys than one query can carry', async () => {
    const contents = Array.from({ length: 6000 }, (_, i) => ({ id: digest(i), digest: 'a', deleted: false }));
    await assignRevisions(warehouse, contents);
    expect(
      new Set(
        await assignRevisions(
          warehouse,
          contents.map((content) => ({ ...content, digest: 'b' })),
        ),
      ),
    ).toEqual(new Set([2]));
  });

  test('the pseudonym key is settled once, and a key of the user’s own is never stored', async () => {
    const key = await pseudonymKey(warehouse);
    expect(await pseudonymKey(warehouse)).toBe(key);
    await expect(pseudonymKey(warehouse, 'another key')).rejects.toThrow('is not the key');
    await warehouse.command('TRUNCATE TABLE pseudonym_keys');
    expect(await pseudonymKey(warehouse, 'my own key')).toBe('my own key');
    expect(await warehouse.query('SELECT key FROM pseudonym_keys')).toEqual([{ key: '' }]);
    await expect(pseudonymKey(warehouse)).rejects.toThrow('Set it to that key');
  });

  test("each course's latest model is the active one", async () => {
    const model = (course_id, name) => ({ org_id: '', course_id, file: Buffer.from(name) });
    const activate = (...models) =>
      activateModels(
        warehouse,
        models.map((each) => ({ ...each, task: 'tracing' })),
      );
    await activate(model('a', 'old'), model('b', 'only'));
    await activate(model('a', 'new'));
    expect(await activeModels(warehouse, 'tracing')).toEqual([
      { ...model('a', 'new'), activation: 2 },
      { ...model('b', 'only'), activation: 1 },
    ]);
  });

  test("a refused insert's error does not quote the rows", async () => {
    await expect(warehouse.insert('revisions', ['revision'], [['private words']])).rejects.toThrow(
      /^ClickHouse refused an insert into revisions: \w+\.$/,
    );
  });
});

describe('the HTTP server', () => {
  const call = (sql, { method = 'POST', headers, params = '' } = {}) =>
    new Promise((resolve, reject) => {
      const answer = async (response) => resolve([response.statusCode, await text(response)]);
      request(`${url}/?query=${encodeURIComponent(sql)}${params}`, { method, headers }, answer)
        .on('error', reject)
        .end();
    });

  test("a request's settings reach no other", async () => {
    const sql = "SELECT getSetting('max_block_size') = 7";
    expect(await call(sql, { params: '&max_block_size=7' })).toEqual([200, '1\n']);
    expect(await call(sql)).toEqual([200, '0\n']);
  });

  test('refuses web pages, other host names, and writes by GET', async () => {
    for (const headers of [
      { origin: 'https://example.org' },
      { host: 'example.org' },
      { 'sec-fetch-site': 'cross-site' },
    ]) {
      expect((await call('SELECT 1', { headers }))[0]).toBe(403);
    }
    expect(await call('TRUNCATE TABLE revisions', { method: 'GET' })).toEqual([
      400,
      expect.stringContaining('READONLY'),
    ]);
  });
});

test('a server that is away is an outage, and its password is not shown', async () => {
  const port = await getPort();
  const warehouse = await Warehouse.open({ url: `http://me:secret@127.0.0.1:${port}` });
  const error = await warehouse.query('SELECT 1').catch((caught) => caught);
  expect(error).toBeInstanceOf(Unavailable);
  expect(error.message).not.toContain('secret');
});
