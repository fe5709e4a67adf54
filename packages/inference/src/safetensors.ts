const ARRAYS = { F32: Float32Array, I32: Int32Array, I8: Int8Array, U8: Uint8Array, I64: BigInt64Array };
type Dtype = keyof typeof ARRAYS;

export interface Tensor<D extends Dtype = Dtype> {
  dtype: D;
  shape: number[];
  data: { F32: Float32Array; I32: Int32Array; I8: Int8Array; U8: Uint8Array; I64: BigInt64Array }[D];
}

export interface Safetensors {
  metadata: Record<string, string>;
  names: string[];
  /** Fails unless the tensor has `dtype`, if that is given. */
  tensor: <D extends Dtype = Dtype>(name: string, dtype?: D) => Tensor<D>;
}

interface Entry {
  dtype: Dtype;
  shape: number[];
  data_offsets: [number, number];
}

/** Hugging Face's format: a 64-bit length, a JSON header of that length, then the tensors' bytes. */
export function readSafetensors(file: Buffer): Safetensors {
  const body = 8 + Number(file.readBigUInt64LE());
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(file.toString('utf8', 8, body)) as Record<
    string,
    unknown
  >;
  return {
    metadata: metadata as Record<string, string>,
    names: Object.keys(entries),
    tensor: <D extends Dtype>(name: string, wanted?: D): Tensor<D> => {
      const entry = entries[name] as Entry | undefined;
      const dtype = (wanted ?? entry?.dtype) as D;
      if (!entry || entry.dtype !== dtype) throw new Error(`it has no ${dtype} tensor named ${name}`);
      const [from, to] = entry.data_offsets;
      if (body + to > file.length) throw new Error('it is cut short');
      // A copy, because a typed array must start on a multiple of its element's size.
      const { buffer } = new Uint8Array(file.subarray(body + from, body + to));
      return { dtype, shape: entry.shape, data: new ARRAYS[dtype](buffer) as Tensor<D>['data'] };
    },
  };
}

export function writeSafetensors(tensors: Record<string, Tensor>, metadata: Record<string, string>): Buffer {
  let offset = 0;
  const entries = Object.entries(tensors).map(([name, { dtype, shape, data }]): [string, Entry] => [
    name,
    { dtype, shape, data_offsets: [offset, (offset += data.byteLength)] },
  ]);
  const header = Buffer.from(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(header.length));
  const bodies = Object.values(tensors).map(({ data }) =>
    Buffer.from(data.buffer, data.byteOffset, data.byteLength),
  );
  return Buffer.concat([length, header, ...bodies]);
}
