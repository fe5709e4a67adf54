import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Hono, type HonoRequest } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { UserError } from '@coursepulse/core';
import { digest, KINDS } from '@coursepulse/events';
import type { ImportOptions, RawRecord } from '@coursepulse/importers';
import { openFiles } from '@coursepulse/pipeline';
import type { Outgoing } from '@coursepulse/stream';
import type { Intake } from './intake.js';

const [MAX_BODY_MIB, MAX_WAITING] = [256, 64];

function refused(status: 404 | 413 | 429, error: string): HTTPException {
  return new HTTPException(status, { res: Response.json({ error }, { status }) });
}

/** Names the file by its digest, so that a request that is sent again has the same dead letters. */
async function saveBody({ raw }: HonoRequest, folder: string): Promise<string> {
  const [partial, hash] = [join(folder, 'body'), createHash('sha256')];
  const checkSize = (size: number): void => {
    if (size > MAX_BODY_MIB * 2 ** 20)
      throw refused(413, `The body is larger than the limit of ${MAX_BODY_MIB} MiB.`);
  };
  checkSize(Number(raw.headers.get('content-length')));
  await pipeline(async function* () {
    let size = 0;
    for await (const chunk of (raw.body ?? []) as AsyncIterable<Uint8Array>) {
      checkSize((size += chunk.length));
      hash.update(chunk);
      yield chunk;
    }
  }, createWriteStream(partial));
  const path = join(folder, `http-${hash.digest('hex').slice(0, 12)}`);
  await rename(partial, path);
  return path;
}

function optionsOf(request: HonoRequest): ImportOptions {
  const {
    map = [],
    attribute,
    encoding,
    'date-order': [dateOrder] = [],
    ...others
  } = request.queries() as Record<string, string[] | undefined>;
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new UserError(
      `There is no parameter ${unknown}. The parameters are map, attribute, encoding and date-order.`,
    );
  if (dateOrder !== undefined && dateOrder !== 'dmy' && dateOrder !== 'mdy')
    throw new UserError('date-order must be dmy or mdy.');
  const pairs = map.map(
    (pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)] as const,
  );
  return { map: Object.fromEntries(pairs), attributes: attribute, encoding: encoding?.[0], dateOrder };
}

/** Equal events in two requests are two events, unless an id or a time of day says that they are one. */
async function* asEvents(batches: AsyncIterable<Outgoing[]>, request: string): AsyncGenerator<Outgoing[]> {
  for await (const batch of batches) {
    for (const { value } of batch) {
      const record = value as RawRecord;
      if (record.derived_id && (record.created_at ?? record.attempted_at ?? 0) % 86_400_000 === 0)
        record.derived_id = `auto-${digest(request, record.derived_id)}`;
    }
    yield batch;
  }
}

/** `POST /reviews`, `/tweets`, `/posts` or `/attempts` takes whatever `run` would, and answers once it is stored. */
export function ingestion(intake: Intake): Hono {
  let waiting = 0;
  return new Hono().post('/:kind', async (context) => {
    const { req } = context;
    const kind = KINDS.find((name) => `${name}s` === req.param('kind'));
    if (!kind)
      throw refused(
        404,
        'Send records to /ingest/reviews, /ingest/tweets, /ingest/posts or /ingest/attempts.',
      );
    if (waiting >= MAX_WAITING)
      throw refused(429, `${MAX_WAITING} requests are waiting already. Send this one again later.`);
    const options = optionsOf(req);
    waiting++;
    const folder = await mkdtemp(join(tmpdir(), 'coursepulse-'));
    try {
      const batches = await openFiles([{ kind, path: await saveBody(req, folder) }], options);
      const isEvents = /json/i.test(req.header('content-type') ?? '');
      const tally = await intake.feed(
        isEvents ? asEvents(batches, req.header('idempotency-key') ?? randomUUID()) : batches,
      );
      const { read, stored, duplicate, rejected, skipped, edits } = tally;
      const reasons = [...tally.reasons].map(([reason, { count, firstAt }]) => ({
        reason,
        count,
        first_at: firstAt,
      }));
      return context.json(
        { read, stored, duplicate, rejected, skipped, edits, reasons },
        rejected < read ? 200 : 422,
      );
    } catch (error) {
      throw error instanceof UserError
        ? new UserError(error.message.replace(new RegExp(`\\S*coursepulse-\\w+/http-\\w+`, 'g'), 'the body'))
        : error;
    } finally {
      waiting--;
      await rm(folder, { recursive: true, force: true });
    }
  });
}
