// The entry of the process that decodes a workbook or a Parquet file.
import { UserError } from '@coursepulse/core';
import { type Answer, type BinaryFormat, type Decoder, FILE_DESCRIPTOR, type Selection } from './decoder.js';

type Call = ['open', BinaryFormat] | ['select', Selection] | ['next', null];

let decoder: Decoder;
let blocks: ReturnType<Decoder['select']>;

async function perform([name, argument]: Call): Promise<unknown> {
  if (name === 'next') return (await blocks.next()).value ?? null;
  if (name === 'select') {
    blocks = decoder.select(argument);
    return null;
  }
  const { decode } = await (argument === 'xlsx' ? import('./xlsx.js') : import('./parquet.js'));
  decoder = await decode(FILE_DESCRIPTOR);
  return decoder.sheets;
}

process.on('message', (call: Call) => {
  const send = (answer: Answer): unknown => process.send?.(answer);
  perform(call).then(
    (result) => send({ result }),
    // A library's own message may quote a cell.
    (error: unknown) => send({ refusal: error instanceof UserError ? error.message : '' }),
  );
});
