import { createRequire } from 'node:module';
import type { Resolver, Type } from 'avsc';

interface Tap {
  buf: Buffer;
}

const { Tap } = createRequire(import.meta.url)('avsc/lib/utils.js') as { Tap: new (bytes: Buffer) => Tap };

/**
 * avsc checks bounds only after it has read a whole record, so a few corrupt bytes that claim a billion
 * array items exhaust the heap. This cursor stops at the first step out of the message.
 */
class BoundedTap extends Tap {
  declare private offset: number | undefined;

  get pos(): number {
    return this.offset ?? 0;
  }

  set pos(next: number) {
    if (!(next >= this.pos && next <= this.buf.length)) throw new RangeError('read outside the message');
    this.offset = next;
  }
}

/** Reads one whole Avro value. Throws if the bytes are too few or too many. */
export function readBody(type: Type | Resolver, bytes: Buffer): unknown {
  const tap = new BoundedTap(bytes);
  const value = (type as { _read(tap: Tap): unknown })._read(tap);
  if (tap.pos !== bytes.length) throw new RangeError('bytes left over');
  return value;
}
