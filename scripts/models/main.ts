import { Argument, program } from 'commander';
import { bundledPath } from '@coursepulse/core';
import { fineTune } from '@coursepulse/fine-tuning/launch';
import { bundledFolder, ENCODER_FORMAT, ModelDirectory } from '@coursepulse/inference';
import { exportEncoder, loadPretrained } from '@coursepulse/networks';
import { type Dataset, datasetIn } from './dataset.js';
import { forumBundle } from './forum.js';
import { gatedStudent } from './gates.js';
import { multitaskJob } from './multitask.js';
import { sentimentBundle } from './sentiment.js';
import { studentJob } from './student.js';

const ENCODER = 'sentence-transformers/all-MiniLM-L6-v2';
const ENCODER_CARD = `# Model card: encoder

[${ENCODER}](https://huggingface.co/${ENCODER}) by Sentence Transformers
(Apache-2.0), converted to int8 ONNX and not trained further. It reads English. \`train topic\` fits a quick head to the
mean token vectors of its last and middle layers.
`;

const PARTS: Record<string, (dataset: Dataset) => Promise<void>> = {
  async encoder() {
    const { config, weights, tokenizer } = await loadPretrained(ENCODER);
    const network = { onnx: exportEncoder(config, weights), precision: 'int8', view: { tokenizer } } as const;
    ModelDirectory.create({ format: ENCODER_FORMAT }, network, ENCODER_CARD).write(bundledPath('models', 'encoder'));
  },
  async multitask(dataset) {
    await fineTune(await multitaskJob(dataset), ({ directory }) => directory.write(bundledFolder()));
  },
  async student(dataset) {
    await fineTune(await studentJob(dataset), async ({ directory }) => (await gatedStudent(dataset, directory)).write(bundledFolder('student')));
  },
  async sentiment(dataset) {
    (await sentimentBundle(dataset)).write(bundledPath('models', 'sentiment'));
  },
  async forum(dataset) {
    (await forumBundle(dataset)).write(bundledPath('models', 'forum'));
  },
};

const [folder = '', ...parts] = program
  .description('Rebuilds the files under models/.')
  .argument('<folder>', 'the training data, laid out as in models/README.md')
  .addArgument(new Argument('[part...]', 'what to rebuild (default: everything)').choices(Object.keys(PARTS)))
  .parse().args;

for (const [name, build] of Object.entries(PARTS)) {
  if (parts.length > 0 && !parts.includes(name)) continue;
  await build(datasetIn(folder));
  console.error(`Rebuilt ${name}.`);
}
