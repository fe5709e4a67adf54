import type { Type } from 'avsc';

const EMPTY = 0xc15d213aa4d7a795n;

/** The ten bytes that start Avro's single-object encoding: C3 01, then the schema's CRC-64-AVRO. */
export function singleObjectHeader(type: Type): Buffer {
  let crc = EMPTY;
  for (const byte of Buffer.from(JSON.stringify(type.schema()))) {
    crc ^= BigInt(byte);
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1n) ^ (EMPTY & -(crc & 1n));
  }
  const header = Buffer.from([0xc3, 0x01, 0, 0, 0, 0, 0, 0, 0, 0]);
  header.writeBigUInt64LE(crc, 2);
  return header;
}
