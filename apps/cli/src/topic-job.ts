import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UserError } from '@coursepulse/core';
import { code, type Job, presetSettings } from '@coursepulse/fine-tuning/launch';
import { bundledFolder } from '@coursepulse/inference';
import { type Architecture, usesWord2vec } from '@coursepulse/networks/architectures';
import { ENGLISH } from '@coursepulse/text';
import { DEFAULT_THRESHOLD, TOPIC_OUTPUT } from '@coursepulse/topics';
import { taxonomyOf } from '@coursepulse/topics/train';
import { holdOut } from '@coursepulse/training';
import type { FineTuneOptions } from './fine-tune-options.js';
import type { TableOptions } from './options.js';
import { readCorpus, readExamples } from './topic-examples.js';

type Options = FineTuneOptions & TableOptions & { threshold?: number };

function chooseArchitecture(options: Options): Architecture {
  const { architecture = options.preset === 'paper' ? 'bert-bilstm-attention' : 'bert' } = options;
  const { encoder, wordVectors, corpus, spelling, stopWords, language = [] } = options;
  if (usesWord2vec(architecture)) {
    if (encoder) throw new UserError(`--encoder names a BERT model, which ${architecture} does not use.`);
  } else if (wordVectors || corpus || spelling || stopWords) {
    throw new UserError(
      '--word-vectors, --corpus, --spelling and --stop-words need a word2vec --architecture.',
    );
  } else if (!encoder && language.some((name) => name !== ENGLISH)) {
    throw new UserError('The bundled encoder reads only English. Name a multilingual one with --encoder.');
  }
  return architecture;
}

/** A card names a file or folder without the path to it. */
function encoderCredit(architecture: Architecture, { encoder, wordVectors }: Options): string {
  if (!usesWord2vec(architecture))
    return encoder
      ? code(existsSync(encoder) ? basename(resolve(encoder)) : encoder)
      : "coursepulse's multi-task encoder";
  return wordVectors
    ? `word vectors from ${code(basename(wordVectors))}`
    : 'word2vec, trained on the same text and any corpus';
}

/** The job that the options of `train topic` describe. */
export async function topicJob(file: string, options: Options): Promise<Job> {
  const architecture = chooseArchitecture(options);
  const { language: languages = [ENGLISH], freeze = false, learningRate } = options;
  const examples = await readExamples(file, languages, options);
  const labels = taxonomyOf(examples);

  const preset = presetSettings(options.preset ?? 'default', architecture, examples.length);
  const {
    epochs = preset.epochs,
    batchSize = preset.batchSize,
    spelling = preset.spelling,
    stopWords = preset.stopWords,
  } = options;
  const settings = {
    ...preset,
    epochs,
    batchSize,
    spelling,
    stopWords,
    learningRate: learningRate ?? preset.learningRate,
  };
  if (learningRate && (freeze || preset.headLearningRate === preset.learningRate))
    settings.headLearningRate = learningRate;

  const heldOut = holdOut(
    examples.map(({ text, topic }) => ({ text, label: topic })),
    settings.heldOutShare,
  );
  return {
    name: architecture,
    architecture,
    encoder: options.encoder ?? bundledFolder(),
    wordVectors: options.wordVectors,
    corpus: options.corpus ? await readCorpus(options.corpus, languages, options) : undefined,
    freeze,
    settings,
    seed: options.seed ?? 1,
    outputs: [{ name: TOPIC_OUTPUT, labels }],
    examples: examples.map(({ text, topic }, i) => ({
      text,
      labels: { [TOPIC_OUTPUT]: topic },
      heldOut: heldOut[i],
    })),
    languages,
    threshold: options.threshold ?? DEFAULT_THRESHOLD,
    precision: options.precision ?? 'int8',
    provenance: {
      encoder: encoderCredit(architecture, options),
      data: `${examples.length} labelled rows of ${code(basename(file))}.`,
    },
  };
}
