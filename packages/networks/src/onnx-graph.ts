import { create, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  type AttributeProtoSchema,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataType as DataType,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';

type Attribute = number | number[] | string;
type Attributes = Record<string, Attribute>;
export type Port = [name: string, type: 'INT32' | 'FLOAT', shape: (string | number)[]];

type Values = Float32Array | Int8Array | Uint8Array | BigInt64Array;

const TYPES = [
  [Float32Array, DataType.FLOAT],
  [Int8Array, DataType.INT8],
  [Uint8Array, DataType.UINT8],
  [BigInt64Array, DataType.INT64],
] as const;

/** ONNX Runtime's own fused operators. */
const CONTRIB = new Set(['Gelu', 'MatMulIntegerToFloat', 'MultiHeadAttention']);

function attribute([name, value]: [string, Attribute]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'string') return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value.map(BigInt) };
  if (Number.isInteger(value)) return { name, type: AttributeType.INT, i: BigInt(value) };
  return { name, type: AttributeType.FLOAT, f: value };
}

function port([name, type, shape]: Port): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape.map((size) => ({
    value:
      typeof size === 'string'
        ? { case: 'dimParam' as const, value: size }
        : { case: 'dimValue' as const, value: BigInt(size) },
  }));
  return {
    name,
    type: { value: { case: 'tensorType', value: { elemType: DataType[type], shape: { dim } } } },
  };
}

/** Builds an ONNX model node by node. Values are referred to by the names that these methods return. */
export class OnnxGraph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: MessageInitShape<typeof TensorProtoSchema>[] = [];

  constructor(private readonly naming: 'named' | 'numbered' = 'named') {}

  constant(data: Values, shape: number[] = [data.length], label?: string): string {
    const name = label && this.naming === 'named' ? label : `c${this.constants.length}`;
    const [, dataType] = TYPES.find(([array]) => data instanceof array)!;
    const rawData = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    this.constants.push({ name, dataType, dims: shape.map(BigInt), rawData });
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  op(opType: string, input: string[], attributes: Attributes = {}): string {
    return this.ops(opType, input, attributes, [`n${this.nodes.length}`])[0]!;
  }

  /** An operator whose outputs have the given names. */
  ops(opType: string, input: string[], attributes: Attributes, output: string[]): string[] {
    const domain = CONTRIB.has(opType) ? 'com.microsoft' : '';
    this.nodes.push({ opType, domain, input, output, attribute: Object.entries(attributes).map(attribute) });
    return output;
  }

  serialise(inputs: Port[], outputs: Port[]): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 8n,
      producerName: 'coursepulse',
      opsetImport: [
        { domain: '', version: 17n },
        { domain: 'com.microsoft', version: 1n },
      ],
      graph: {
        name: 'encoder',
        node: this.nodes,
        initializer: this.constants,
        input: inputs.map(port),
        output: outputs.map(port),
      },
    });
    return toBinary(ModelProtoSchema, model);
  }
}
