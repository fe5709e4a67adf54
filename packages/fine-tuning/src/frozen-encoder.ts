import { type Design, encode, type Weight } from '@coursepulse/networks';
import { type Parameters, TensorOps, tf } from '@coursepulse/tensorflow';
import type { Row } from './batches.js';

const MAX_KEPT_BYTES = 2 ** 31;

/** A frozen BERT gives a row the same vectors in every epoch, so they are kept, up to 2 GB of them. */
export class FrozenEncoder {
  private readonly kept = new Map<Row, Float32Array>();
  private keptBytes = 0;

  constructor(
    private readonly parameters: Parameters,
    private readonly design: Design,
  ) {}

  /** The rows' token vectors, padded. They are plain numbers, so no gradient's tape records how they were made. */
  encode(rows: Row[]): Weight {
    const { width } = this.design.bert!;
    const missing = rows.filter((row) => !this.kept.has(row));
    const fresh = new Map<Row, Float32Array>();
    if (missing.length > 0) {
      const ids = missing.map((row) => row.ids);
      const values = tf.tidy(() =>
        encode(new TensorOps(this.parameters, ids), this.design).dataSync<'float32'>(),
      );
      missing.forEach((row, i) => {
        const start = (i * values.length) / missing.length;
        const vectors = values.slice(start, start + row.ids.length * width);
        ((this.keptBytes += vectors.byteLength) <= MAX_KEPT_BYTES ? this.kept : fresh).set(row, vectors);
      });
    }
    const length = Math.max(...rows.map(({ ids }) => ids.length));
    const values = new Float32Array(rows.length * length * width);
    rows.forEach((row, i) => values.set(this.kept.get(row) ?? fresh.get(row)!, i * length * width));
    return { data: values, shape: [rows.length, length, width] };
  }
}
