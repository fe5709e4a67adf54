import { decompress as unzstd } from 'fzstd';
import kafkajs from 'kafkajs';
import { decompressFrame as unlz4 } from 'lz4-napi';
import snappy from 'snappyjs';

const JAVA_SNAPPY = Buffer.from('\x82SNAPPY\0', 'latin1');

/** Java's producer frames snappy as a 16-byte header and blocks that each start with their length. */
function unsnappy(bytes: Buffer): Buffer {
  if (!bytes.subarray(0, JAVA_SNAPPY.length).equals(JAVA_SNAPPY)) return snappy.uncompress(bytes);
  const blocks: Buffer[] = [];
  for (let at = 16; at < bytes.length;) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(snappy.uncompress(bytes.subarray(at + 4, end)));
    at = end;
  }
  return Buffer.concat(blocks);
}

/** kafkajs reads only gzip, and one batch in another codec stops its consumer for good. */
export function addDecompressors(): void {
  const { CompressionCodecs: codecs, CompressionTypes: types } = kafkajs;
  codecs[types.Snappy] = () => ({ decompress: unsnappy });
  codecs[types.LZ4] = () => ({ decompress: unlz4 });
  codecs[types.ZSTD] = () => ({ decompress: (bytes: Buffer) => Buffer.from(unzstd(bytes)) });
}
