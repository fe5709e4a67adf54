import { recordId } from '@coursepulse/importers';
import { migrate, Warehouse } from '@coursepulse/warehouse';
import { EDX, TWEETS, XAPI } from '../../../../test/support/events.js';
import { preprocessor } from './preprocessor.js';

let warehouse;
let worker;
beforeAll(async () => {
  await migrate((warehouse = await Warehouse.open('temporary')));
  worker = await preprocessor(warehouse);
});
afterAll(() => warehouse.close());

async function send(topic, ...messages) {
  const { outputs, rejections } = await worker.process(
    messages.map((value, offset) => ({ topic, value, position: `${topic}:0:${offset}` })),
  );
  return { records: outputs.map(({ value }) => value), rejections };
}

test('events on a raw topic give their records, and those of other kinds no dead letters', async () => {
  const { records, rejections } = await send('raw.attempts', XAPI.answer, XAPI.quiz, EDX.check, EDX.comment);
  expect(records.map(({ learner_id, correct }) => [learner_id, correct])).toEqual([
    [expect.stringMatching(/^anon-/), 0.75],
    ['12', 1],
    ['12', 0.25],
    ['12', 0],
  ]);
  expect(rejections).toEqual([]);
});

test('a bad record in a page costs that record only', async () => {
  const page = { ...TWEETS.page, data: [{ id: '1', text: 'Fine', created_at: 'soon' }, ...TWEETS.page.data] };
  const { records, rejections } = await send('raw.tweets', page);
  expect(records.map(({ source_id }) => source_id)).toEqual(['21', '30']);
  expect(rejections).toMatchObject([
    { of: { position: 'raw.tweets:0:0#1' }, reason: expect.stringContaining('not a date') },
  ]);
});

test('equal undated records in one message stay apart', async () => {
  const { records } = await send('raw.reviews', [{ Comment: 'Great course' }, { Comment: 'Great course' }]);
  expect(new Set(records.map(({ envelope }) => envelope.id)).size).toBe(2);
});

test("a name is shown as one pseudonym, and a record under the fields' own names keeps its id", async () => {
  const own = { attempt_id: '1', learner_id: 'Ada Okafor', exercise_id: 'e', correct: 1 };
  const common = { id: '1', 'Student Name': 'Ada  Okafor', item: 'e', correct: 1 };
  const { records } = await send('raw.attempts', own, common);
  expect(records[0].learner_id).toMatch(/^anon-/);
  expect(records[1].learner_id).toBe(records[0].learner_id);
  expect(records.map(({ envelope }) => envelope.id === recordId('attempt', own))).toEqual([true, false]);
});
