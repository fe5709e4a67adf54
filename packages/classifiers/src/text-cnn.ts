import { range } from 'd3-array';
import { fineTune, presetSettings } from '@coursepulse/fine-tuning/launch';
import { Classifier, ModelDirectory } from '@coursepulse/inference';
import { holdOut } from '@coursepulse/training';
import type { Algorithm } from './shape.js';

/** With two classes, the second is chosen from this probability up. */
const THRESHOLD = 0.45;
const OUTPUT = 'label';

/** Word2vec and a TextCNN. It reads each sample's text and not its row, and it trains on TensorFlow. */
export const textCnn: Algorithm<Record<string, Uint8Array>> = {
  async fit({ samples, classes, seed }) {
    const rows = samples.flatMap(({ text, label }) =>
      text === undefined ? [] : [{ text, label: String(label) }],
    );
    const settings = presetSettings('default', 'word2vec-textcnn', rows.length);
    const heldOut = holdOut(rows, settings.heldOutShare);
    const { directory } = await fineTune({
      name: 'textcnn',
      architecture: 'word2vec-textcnn',
      encoder: '',
      freeze: false,
      settings,
      seed,
      outputs: [{ name: OUTPUT, labels: range(classes).map(String) }],
      examples: rows.map(({ text, label }, i) => ({
        text,
        labels: { [OUTPUT]: label },
        heldOut: heldOut[i],
      })),
      languages: [],
      threshold: THRESHOLD,
      precision: 'int8',
      provenance: { encoder: 'word2vec', data: '' },
    });
    return directory.files;
  },

  async open(state, { classes }) {
    const files = Object.entries(state).map(([name, bytes]) => [name, Buffer.from(bytes)] as const);
    const classifier = await Classifier.open(
      new ModelDirectory(Object.fromEntries(files), 'of the TextCNN'),
      1,
    );
    return {
      async predict(samples) {
        const rows = (await classifier.score(samples.map(({ text = '' }) => text))).map(
          (scores) => scores[OUTPUT]!,
        );
        return classes === 2 ? rows.map(atThreshold) : rows;
      },
      close: () => classifier.close(),
    };
  },
};

/** Scales the odds so that the threshold falls at one half, where every classifier's does. */
export function atThreshold([first = 0, second = 0]: Float64Array): Float64Array {
  const [low, high] = [first / (1 - THRESHOLD), second / THRESHOLD];
  return Float64Array.of(low / (low + high), high / (low + high));
}
