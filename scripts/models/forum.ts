import { readFileSync } from 'node:fs';
import { bundledPath, readSettings } from '@coursepulse/core';
import { entriesOf } from '@coursepulse/curation/names';
import { encoderVoice, type Example, saveForum, scoresOf, termsOf, trainForum, truthOf } from '@coursepulse/curation/training';
import { Classifier, type ModelDirectory } from '@coursepulse/inference';
import { documentOf, withScores } from '@coursepulse/sentiment/documents';
import { ENGLISH } from '@coursepulse/text';
import { type DataRow, type Dataset, datasetIn } from './dataset.js';
import { inCalibrationSplit } from './multitask-examples.js';

function exampleOf(row: DataRow): Example {
  return { text: row.text, terms: termsOf(row.text), truth: truthOf(row), group: row.author_id || row.text };
}

/** The header of the table of sources, and its rows on posts. */
function credits(): string {
  const lines = readFileSync(bundledPath('training-data', 'sources.md'), 'utf8').split('\n');
  return lines.filter((line, i) => i < 4 || line.includes(' posts ')).join('\n');
}

/** Fits the bundled chain. The encoder never saw the calibration split, so only there is it weighed against the chain. */
export async function forumBundle(dataset: Dataset): Promise<ModelDirectory> {
  const real = (await dataset('posts/posts-train')).map(exampleOf);
  // Real posts that only say that their author is lost are too few to learn from.
  const synthetic = (await Promise.all(['synthetic-posts', 'synthetic-short-posts'].map(datasetIn(bundledPath('training-data'))))).flat().map(exampleOf);
  const heldOut = real.filter(({ group }) => inCalibrationSplit(group));
  const encoder = Classifier.bundled(readSettings().COURSEPULSE_THREADS);
  const documents = heldOut.map(({ text }) => documentOf('post', { text, language: ENGLISH }));
  const encoded = await withScores(encoder, documents).finally(() => encoder.close());
  encoded.forEach(({ scores }, i) => (heldOut[i]!.second = encoderVoice(scores[0]!)));

  const { model, guesses } = trainForum('forum', [...real, ...synthetic], { rule: 'product' });
  const scores = scoresOf(guesses);
  const rows = entriesOf(model.stage).map(
    ([name, { weights }]) => `| \`${name}\` | ${weights.local!.toFixed(2)} | ${weights.second!.toFixed(2)} | ${scores[name]?.macro_f1.toFixed(3) ?? ''} |`,
  );
  const card = `# Model card: forum

A classifier chain for forum posts, and its fusion with the scores of \`${encoder.networkVersion}\` by the product rule. It reads
English. Its terms are stored as hashes.

The weights, the calibration, the tilts and the referral threshold (${model.referBelow}) were fitted to the
${guesses.length} posts of the calibration split, with the chain cross-validated. Macro-F1 is on those same posts, so new text may score lower.

| dimension | weight of the chain | weight of the encoder | macro-F1 |
|---|---|---|---|
${rows.join('\n')}

## Training data

The chain learnt from these posts. [The encoder's card](../multitask/README.md) lists what that saw.

${credits()}

It also learnt from the short synthetic, model-labelled posts of training-data/synthetic-short-posts.csv.
`;
  return saveForum({ ...model, encoder: encoder.networkVersion }, card);
}
