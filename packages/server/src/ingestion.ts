import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Hono, type HonoRequest } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { hasTimeOfDay, UserError } from '@coursepulse/core';
import { digest, KINDS } from '@coursepulse/events';
import type { ImportOptions, RawRecord } from '@coursepulse/importers';
import { type Feed, openFiles, Tally } from '@coursepulse/pipeline';
import type { Outgoing } from '@coursepulse/stream';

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

/** Equal events in two requests are two events, unless an id or a time of day says that they are one. */
async function* asEvents(batches: AsyncIterable<Outgoing[]>, request: string): AsyncGenerator<Outgoing[]> {
  for await (const batch of batches) {
    for (const { value } of batch) {
      const record = value as RawRecord;
      if (record.derived_id && !hasTimeOfDay(record.created_at ?? record.attempted_at))
        record.derived_id = `auto-${digest(request, record.derived_id)}`;
    }
    yield batch;
  }
}

/** `POST /reviews`, `/tweets`, `/posts` or `/attempts` takes whatever `run` would, and answers once it is stored. */
export function ingestion(feed: Feed, optionsOf: (params: URLSearchParams) => ImportOptions): Hono {
  let waiting = 0;
  const app = new Hono();
  app.post('/:kind', async (context) => {
    const { req } = context;
    const kind = KINDS.find((name) => `${name}s` === req.param('kind'));
    if (!kind)
      throw refused(
        404,
        'Send records to /ingest/reviews, /ingest/tweets, /ingest/posts or /ingest/attempts.',
      );
    if (waiting >= MAX_WAITING)
      throw refused(429, `${MAX_WAITING} requests are waiting already. Send this one again later.`);
    const options = optionsOf(new URL(req.url).searchParams);
    waiting++;
    const folder = await mkdtemp(join(tmpdir(), 'coursepulse-'));
    try {
      const tally = new Tally();
      let mapping: string | undefined;
      const batches = await openFiles([{ kind, path: await saveBody(req, folder) }], {
        ...options,
        onSkip: tally.skip,
        onMapping: ({ text }) => (mapping = text),
      });
      const isEvents = /json/i.test(req.header('content-type') ?? '');
      await feed(
        isEvents ? asEvents(batches, req.header('idempotency-key') ?? randomUUID()) : batches,
        tally,
      );
      const { read, stored, duplicate, rejected, skipped, edits } = tally;
      const reasons = [...tally.reasons, ...tally.skipReasons].map(([reason, { count, firstAt }]) => ({
        reason,
        count,
        first_at: firstAt,
      }));
      return context.json(
        { read, stored, duplicate, rejected, skipped, edits, reasons, mapping },
        stored + duplicate > 0 || (rejected === 0 && tally.otherKinds.size === 0) ? 200 : 422,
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
  return app;
}
