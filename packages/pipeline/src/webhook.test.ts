import { readSettings, Unavailable } from '@coursepulse/core';
import { digest } from '@coursepulse/events';
import { migrate, Warehouse } from '@coursepulse/warehouse';
import { mockService } from '../../../test/support/mock-service.js';
import { context } from '../../../test/support/records.js';
import { Webhook } from './webhook.js';

const warehouse = await Warehouse.open('temporary');
await migrate(warehouse);
let answer = () => ({});
const { url, requests, close } = await mockService((request) => answer(request));
beforeEach(() => (requests.length = 0));
afterAll(() => (close(), warehouse.close()));

const webhook = () => new Webhook(url, readSettings({ COURSEPULSE_WEBHOOK_TOKEN: 'token' }), warehouse);
const draft = (post_id, { created_at = Date.now(), deleted = false, generation = 3 } = {}) => ({
  envelope: { id: digest(post_id), version: { revision: 1, generation, trace: 0 }, subject: null, deleted },
  context,
  post_id,
  created_at,
  action: 'refer',
});

test('only the draft for a new, recent post is delivered', async () => {
  await warehouse.insert('post_rows', ['id', 'revision', 'generation'], [[digest('relabelled'), 1, 3]]);
  await webhook().deliver([
    draft('live'),
    draft('old', { created_at: Date.now() - 2 * 3_600_000 }),
    draft('undated', { created_at: null }),
    draft('withdrawn', { deleted: true }),
    draft('relabelled', { generation: 4 }),
  ]);
  expect(requests).toMatchObject([{ body: { post_id: 'live' }, headers: { authorization: 'Bearer token' } }]);
});

test('an outage has the batch done again, and every repeat has the same key', async () => {
  const [hook, batch] = [webhook(), [draft('a'), draft('b')]];
  answer = ({ body }) => ({ status: body.post_id === 'b' ? 503 : 200 });
  await expect(hook.deliver(batch)).rejects.toThrow(Unavailable);
  answer = () => ({});
  await hook.deliver(batch);
  await webhook().deliver([draft('b', { generation: 4 })]);

  const keysOf = (id) =>
    requests.filter(({ body }) => body.post_id === id).map(({ headers }) => headers['idempotency-key']);
  expect(keysOf('a')).toHaveLength(1);
  expect(keysOf('b')).toEqual(Array(5).fill(keysOf('b')[0]));
  expect(keysOf('a')[0]).not.toBe(keysOf('b')[0]);
});

test('a refusal is reported for its post alone, and a conflict counts as delivered', async () => {
  answer = ({ body }) => ({ status: Number(body.post_id) });
  const refused = await webhook().deliver(['200', '409', '422'].map((id) => draft(id)));
  expect([...refused]).toEqual([[digest('422'), 'the webhook refused its intervention: HTTP 422']]);
});
