// For every architecture, on real weights: how ONNX compares with TensorFlow.js, and gradients with finite differences.
import { isDeepStrictEqual } from 'node:util';
import { Runner, tokeniserFor } from '@coursepulse/inference';
import {
  ARCHITECTURES,
  classify,
  encode,
  exportClassifier,
  loadPretrained,
  usesWord2vec,
  WORD_TABLE,
} from '@coursepulse/networks';
import { Parameters, TensorOps, tf } from '@coursepulse/tensorflow';

const WORDS = ['quiz', 'was', 'hard', 'lovely', 'video', 'the', 'forum', 'slides'];
const texts = Array.from({ length: 40 }, (_, i) =>
  Array.from({ length: i % 10 }, (_, j) => WORDS[(i * 7 + j * (i + 1) + (i >> 3)) % 8]).join(' '),
);
const pretrained = await loadPretrained(process.argv[2]);
const vectors = { shape: [11, 20], data: Float32Array.from({ length: 220 }, (_, i) => Math.sin(i * i)) };

/** The slope of the loss along its own gradient, measured, over the gradient's length. It should be 1. */
function slopeRatios(parameters, loss, names) {
  return names.map((name) => {
    const weight = parameters.get(name);
    const [gradient] = tf.grads(loss)([weight]);
    const length = tf.norm(gradient).dataSync()[0];
    const lossAt = (distance) => {
      parameters.tensors.set(name, tf.add(weight, tf.mul(gradient, distance / length)));
      return tf.tidy(() => loss().dataSync()[0]);
    };
    const ratio = (lossAt(0.004) - lossAt(-0.004)) / 0.008 / length;
    parameters.tensors.set(name, weight);
    return ratio;
  });
}

const results = {};
for (const architecture of ARCHITECTURES) {
  const words = usesWord2vec(architecture);
  const view = words
    ? { words: { vocabulary: WORDS, stopWords: [], spelling: false } }
    : { tokenizer: pretrained.tokenizer };
  const design = { architecture, bert: words ? undefined : pretrained.config, headSize: 256, logits: 5 };
  const parameters = new Parameters(new Map(words ? [[WORD_TABLE, vectors]] : pretrained.weights), 1);
  const batch = (await (await tokeniserFor(view))(texts)).flat();
  const logits = (rows) => {
    const ops = new TensorOps(parameters, rows);
    return classify(ops, encode(ops, design), design);
  };
  const expected = tf.tidy(() => logits(batch).dataSync());

  const checked = [
    WORD_TABLE,
    'embeddings.LayerNorm.weight',
    'head.lstm.backward.weight',
    'head.lstm.forward.bias',
  ];
  const loss = () => tf.sum(tf.square(logits(batch.slice(2, 6))));
  results[architecture] = {
    slopes: slopeRatios(
      parameters,
      loss,
      checked.filter((name) => parameters.tensors.has(name)),
    ),
  };

  for (const precision of ['fp32', 'int8']) {
    const runner = new Runner(
      { onnx: exportClassifier(design, parameters.read(), precision), precision, view },
      1,
    );
    const together = await runner.run(texts);
    const alone = (await Promise.all(texts.map((text) => runner.run([text])))).flat();
    await runner.close();
    const gaps = together.flatMap((row) => [...row]).map((value, i) => Math.abs(value - expected[i]));
    results[architecture][precision] = {
      gap: Math.max(...gaps),
      sameAlone: isDeepStrictEqual(alone, together),
    };
  }
}
console.log(JSON.stringify(results));
