import { InvalidArgumentError, Option } from 'commander';
import type { Preset } from '@coursepulse/fine-tuning/launch';
import type { Precision } from '@coursepulse/inference';
import { type Architecture, ARCHITECTURES } from '@coursepulse/networks/architectures';
import { between, wholeNumber } from './options.js';

export interface FineTuneOptions {
  fineTune?: boolean;
  architecture?: Architecture;
  encoder?: string;
  freeze?: boolean;
  preset?: Preset;
  epochs?: number;
  batchSize?: number;
  learningRate?: number;
  seed?: number;
  language?: string[];
  precision?: Precision;
  wordVectors?: string;
  corpus?: string;
  spelling?: boolean;
  stopWords?: boolean;
  out?: string;
  activate?: boolean;
}

function addLanguages(text: string, codes: string[] = []): string[] {
  if (/^[a-z]{2}(?:,[a-z]{2})*$/i.test(text)) return [...codes, ...text.toLowerCase().split(',')];
  throw new InvalidArgumentError('Write two-letter ISO 639-1 codes, such as en,es.');
}

/** Each of these implies `--fine-tune`. */
export function fineTuneOptions(): Option[] {
  const options = [
    new Option(
      '--architecture <name>',
      'encoder and head (default: bert; bert-bilstm-attention with --preset paper)',
    ).choices(ARCHITECTURES),
    new Option(
      '--encoder <name|dir>',
      'a BERT-family model on Hugging Face, or a folder (default: the bundled one)',
    ),
    new Option('--freeze', 'train the head alone'),
    new Option('--preset <name>', 'training settings').choices(['default', 'paper']),
    new Option('--epochs <count>', 'passes over the file').argParser(wholeNumber(1, 1_000)),
    new Option('--batch-size <count>', 'sentences in a step').argParser(wholeNumber(1, 4_096)),
    new Option(
      '--learning-rate <rate>',
      "the encoder's peak rate; every layer's with word2vec or --freeze",
    ).argParser(between(1e-9, 1)),
    new Option('--seed <number>', 'seeds all randomness (default: 1)').argParser(wholeNumber(0, 2_000)),
    new Option(
      '--language <codes>',
      'languages that the encoder reads, such as en,es (default: en)',
    ).argParser(addLanguages),
    new Option('--precision <type>', 'of the exported model (default: int8)').choices(['int8', 'fp32']),
    new Option('--word-vectors <file>', 'word2vec: load vectors instead of training them'),
    new Option('--corpus <file>', 'word2vec: more rows with a text column, to train vectors on'),
    new Option('--spelling', 'word2vec: correct spelling'),
    new Option('--no-spelling', 'word2vec: leave spelling alone, whatever the preset'),
    new Option('--stop-words', 'word2vec: drop English stop words'),
    new Option('--no-stop-words', 'word2vec: keep stop words, whatever the preset'),
    new Option('--out <dir>', 'also write the model directory here'),
    new Option('--no-activate', 'leave the store alone, and only write --out'),
  ];
  return [
    new Option('--fine-tune', 'train a whole network on TensorFlow, and not only a quick head'),
    ...options.map((option) => option.implies({ fineTune: true })),
  ];
}
