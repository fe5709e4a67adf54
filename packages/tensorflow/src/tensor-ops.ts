import { LSTM_DIRECTIONS, type Ops } from '@coursepulse/networks';
import { dropout, gelu, layerNorm, takeRows } from './fused.js';
import { linear, lstmLayer } from './layers.js';
import type { Parameters } from './parameters.js';
import { type Tensor, tf } from './runtime.js';

/** Added to a score, it gives padding no share of a softmax or a maximum. */
const NEVER = -1e9;

export interface Training {
  dropout: number;
  seed: [number, number];
}

/** Runs a network on one batch of token ids, padded to the longest row. Padding never reaches a result. */
export class TensorOps implements Ops<Tensor> {
  private readonly rows: number;
  private readonly length: number;
  /** [batch, tokens, 1]: 1 at a token, and 0 at padding. */
  private readonly present: Tensor;
  private readonly penalty: Tensor;
  private dropouts = 0;

  constructor(
    private readonly parameters: Parameters,
    private readonly batch: readonly number[][],
    private readonly training?: Training,
  ) {
    this.rows = batch.length;
    this.length = Math.max(...batch.map((ids) => ids.length));
    this.present = tf.tensor(
      this.eachPlace((ids, at) => Number(at < ids.length)),
      [this.rows, this.length, 1],
    );
    this.penalty = tf.mul(tf.sub(1, this.present), NEVER);
  }

  words(table: string): Tensor {
    return this.sequence(
      this.take(
        this.parameters.get(table),
        this.eachPlace((ids, at) => ids[at] ?? 0),
      ),
    );
  }

  positions(table: string): Tensor {
    return tf.expandDims(tf.slice(this.parameters.get(table), 0, this.length));
  }

  linear(x: Tensor, name: string, outputs: number): Tensor {
    return linear(this.parameters, x, name, outputs);
  }

  layerNorm(x: Tensor, name: string, epsilon: number): Tensor {
    const [gain, bias] = ['weight', 'bias'].map((part) =>
      this.parameters.get(`${name}.${part}`, x.shape.slice(-1)),
    );
    return layerNorm(x, gain!, bias!, epsilon);
  }

  activate(x: Tensor, by: 'gelu' | 'relu' | 'tanh'): Tensor {
    return by === 'gelu' ? gelu(x) : tf[by](x);
  }

  add(a: Tensor, b: Tensor): Tensor {
    return tf.add(a, b);
  }

  concat(parts: Tensor[]): Tensor {
    return tf.concat(parts, parts[0]!.rank - 1);
  }

  neighbour(sequence: Tensor, offset: number): Tensor {
    const [before, after] = [Math.max(-offset, 0), Math.max(offset, 0)];
    const padded = tf.pad(tf.mul(sequence, this.present), [
      [0, 0],
      [before, after],
      [0, 0],
    ]);
    return tf.slice(padded, [0, after, 0], sequence.shape);
  }

  selfAttention(sequence: Tensor, layers: string[], heads: number): Tensor {
    const width = sequence.shape[2]!;
    const [query, key, value] = layers.map((layer) =>
      tf.transpose(
        tf.reshape(this.linear(sequence, layer, width), [this.rows, this.length, heads, -1]),
        [0, 2, 1, 3],
      ),
    );
    const scores = tf.mul(tf.matMul(query!, key!, false, true), Math.sqrt(heads / width));
    const shares = tf.softmax(tf.add(scores, tf.reshape(this.penalty, [this.rows, 1, 1, -1])));
    return this.sequence(tf.transpose(tf.matMul(shares, value!), [0, 2, 1, 3]));
  }

  biLstm(sequence: Tensor, name: string, units: number): { states: Tensor; ends: Tensor } {
    const { rows, length, batch } = this;
    const width = sequence.shape[2]!;
    const passes = LSTM_DIRECTIONS.map((direction) => {
      // Reversing a row's tokens, and not its padding, is its own inverse.
      const stepOf = (ids: number[], at: number): number =>
        direction === 'backward' && at < ids.length ? ids.length - 1 - at : at;
      const byStep = Array.from({ length }, (_, at) =>
        batch.map((ids, row) => row * length + stepOf(ids, at)),
      );
      const input = tf.reshape(this.take(sequence, byStep.flat()), [length, rows, width]);
      const outputs = lstmLayer(this.parameters, input, `${name}.${direction}`, units);
      return {
        states: this.sequence(
          this.take(
            outputs,
            this.eachPlace((ids, at, row) => stepOf(ids, at) * rows + row),
          ),
        ),
        ends: this.take(
          outputs,
          batch.map((ids, row) => (ids.length - 1) * rows + row),
        ),
      };
    });
    return {
      states: this.concat(passes.map(({ states }) => states)),
      ends: this.concat(passes.map(({ ends }) => ends)),
    };
  }

  attend(sequence: Tensor, query: Tensor): Tensor {
    const scores = tf.add(tf.matMul(sequence, tf.expandDims(query, 2)), this.penalty);
    return tf.squeeze(tf.matMul(tf.softmax(tf.reshape(scores, [this.rows, 1, -1])), sequence), [1]);
  }

  pool(sequence: Tensor, by: 'mean' | 'max'): Tensor {
    if (by === 'max') return tf.max(tf.add(sequence, this.penalty), 1);
    return tf.div(tf.sum(tf.mul(sequence, this.present), 1), tf.sum(this.present, 1));
  }

  dropout(x: Tensor): Tensor {
    if (!this.training) return x;
    const { dropout: rate, seed } = this.training;
    return dropout(x, rate, [seed[0], seed[1] + this.dropouts++]);
  }

  private eachPlace(value: (ids: number[], at: number, row: number) => number): number[] {
    return this.batch.flatMap((ids, row) =>
      Array.from({ length: this.length }, (_, at) => value(ids, at, row)),
    );
  }

  /** Picks feature vectors, counting through all the other axes. */
  private take(x: Tensor, indices: number[]): Tensor {
    return takeRows(tf.reshape(x, [-1, x.shape.at(-1)!]), indices);
  }

  private sequence(x: Tensor): Tensor {
    return tf.reshape(x, [this.rows, this.length, -1]);
  }
}
