import { promisify } from 'node:util';
import { unzip, zstdDecompress } from 'node:zlib';
import kafkajs from 'kafkajs';
import { decompressFrame } from 'lz4-napi';
import snappy from 'snappyjs';

/** The most that one batch may expand to. Producers fill a batch to about 1 MB by default. */
export const MAX_BATCH_BYTES = 64 * 2 ** 20;

const LIMIT = { maxOutputLength: MAX_BATCH_BYTES };
const JAVA_SNAPPY = Buffer.from('\x82SNAPPY\0', 'latin1');

/** Java's producer frames snappy as a 16-byte header and blocks that each start with their length. */
function unsnappy(bytes: Buffer): Buffer {
  if (!bytes.subarray(0, JAVA_SNAPPY.length).equals(JAVA_SNAPPY))
    return snappy.uncompress(bytes, MAX_BATCH_BYTES);
  const blocks: Buffer[] = [];
  for (let at = 16, room = MAX_BATCH_BYTES; at < bytes.length; room -= blocks.at(-1)!.length) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(snappy.uncompress(bytes.subarray(at + 4, end), room));
    at = end;
  }
  return Buffer.concat(blocks);
}

/** LZ4 expands 255 times at most, so it is safe to check afterwards. */
async function unlz4(bytes: Buffer): Promise<Buffer> {
  const plain = await decompressFrame(bytes);
  if (plain.length > MAX_BATCH_BYTES) throw new RangeError('The batch expands too far.');
  return plain;
}

/** kafkajs reads only gzip, with no limit, and one batch in another codec stops its consumer for good. */
export function addDecompressors(): void {
  const { CompressionCodecs: codecs, CompressionTypes: types } = kafkajs;
  const gzip = codecs[types.GZIP]() as object;
  codecs[types.GZIP] = () => ({
    ...gzip,
    decompress: (bytes: Buffer) => promisify(unzip)(bytes, LIMIT),
  });
  codecs[types.Snappy] = () => ({ decompress: unsnappy });
  codecs[types.LZ4] = () => ({ decompress: unlz4 });
  codecs[types.ZSTD] = () => ({ decompress: (bytes: Buffer) => promisify(zstdDecompress)(bytes, LIMIT) });
}
