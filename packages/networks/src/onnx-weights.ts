import { fromBinary } from '@bufbuild/protobuf';
import { ModelProtoSchema, TensorProto_DataType as DataType } from 'onnx-buf';
import { isHeadWeight } from './architectures.js';
import { transpose } from './matrices.js';
import type { Weights } from './ops.js';

/** An exported encoder's weights, so that training can go on from it. This undoes what `OnnxOps` did to them. */
export function encoderWeights(onnx: Uint8Array): Weights {
  const constants = new Map(
    fromBinary(ModelProtoSchema, onnx).graph!.initializer.map(({ name, dims, dataType, rawData }) => {
      const { buffer } = new Uint8Array(rawData);
      const data =
        dataType === (DataType.FLOAT as number)
          ? new Float32Array(buffer)
          : new Float32Array(new Int8Array(buffer));
      return [name, { shape: dims.map(Number), data }];
    }),
  );
  const weights: Weights = new Map();
  for (const [key, stored] of constants) {
    const [joined = '', form] = key.split(':');
    if (!joined.includes('.') || isHeadWeight(joined) || form === 'scales') continue;
    const [rows = 0, ...rest] = form === 'transposed' ? stored.shape.toReversed() : stored.shape;
    const data = form === 'transposed' ? transpose(stored.data, rows) : stored.data;
    const scales = constants.get(`${joined}:scales`)?.data;
    const width = data.length / rows;
    scales?.forEach((scale, row) => {
      for (let i = row * width; i < (row + 1) * width; i++) data[i]! *= scale;
    });

    const names = joined.split('+');
    const size = data.length / names.length;
    names.forEach((name, i) => {
      weights.set(name, {
        shape: [rows / names.length, ...rest],
        data: data.slice(i * size, (i + 1) * size),
      });
    });
  }
  return weights;
}
