// Prints the largest gap between the TensorFlow.js encoder and each encoder in a file of reference values.
import { readFileSync } from 'node:fs';
import { tokeniserFor } from '@coursepulse/inference';
import { encode, loadPretrained } from '@coursepulse/networks';
import { Parameters, TensorOps } from '@coursepulse/tensorflow';

const { texts, stride, encoders } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const gaps = {};
for (const [name, rows] of Object.entries(encoders)) {
  const { config, weights, tokenizer } = await loadPretrained(name);
  const batch = (await (await tokeniserFor({ tokenizer }))(texts)).flat();
  const vectors = encode(new TensorOps(new Parameters(weights, 1), batch), { bert: config }).arraySync();
  gaps[name] = Math.max(
    ...rows.flatMap((expected, row) => {
      const actual = vectors[row]
        .slice(0, batch[row].length)
        .flat()
        .filter((_, i) => i % stride === 0);
      return actual.length === expected.length ? expected.map((value, i) => Math.abs(value - actual[i])) : 1;
    }),
  );
}
console.log(JSON.stringify(gaps));
