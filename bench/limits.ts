import { availableParallelism } from 'node:os';
import { mean, sum } from 'd3-array';
import { bundledFolder, Classifier, ModelDirectory, tokeniserFor } from '@coursepulse/inference';
import type { Design } from '@coursepulse/networks';
import { ENGLISH } from '@coursepulse/text';
import { TOPIC_OUTPUT } from '@coursepulse/topics';
import { Cluster } from './cluster.js';
import type { Data } from './data.js';
import { python } from './install.js';
import { measure, run } from './processes.js';
import { percent, rounded, type Table } from './table.js';

const INSERTED_ROWS = 500_000;
/** Multiply-adds of the default DKT network on assist09: the LSTM's gates, and the outputs that one answer needs. */
const TRACING_STEP = 4 * 64 * (80 + 64) + 64 * 15;

/** A transformer's multiply-adds on so many tokens, but for attention itself, which is small in a sentence. */
const transformer = (
  { width, feedForward, layers }: { width: number; feedForward: number; layers: number },
  tokens: number,
): number => tokens * layers * width * (4 * width + 2 * feedForward);

/** The tokens of the average test sentence, and those that the encoder is left with when only topics are wanted. */
async function tokensOf(
  texts: string[],
): Promise<{ all: number; doubtful: number; share: number; encoder: Design; student: Design }> {
  const tokenise = await tokeniserFor(ModelDirectory.read(bundledFolder()).network('int8').view);
  const lengths = async (some: readonly string[]): Promise<number[]> =>
    (await tokenise([...some])).map((windows) => windows.flat().length);
  const classifier = Classifier.bundled(availableParallelism());
  const score = classifier.score.bind(classifier);
  let doubtful: readonly string[] = [];
  classifier.score = (asked) => score((doubtful = asked));
  await classifier.readSentences(
    texts.map((text) => ({ text, language: ENGLISH })),
    [TOPIC_OUTPUT],
  );
  await classifier.close();
  const [encoder, student] = (['multitask', 'student'] as const).map(
    (name) =>
      (
        JSON.parse(ModelDirectory.read(bundledFolder(name)).file('manifest.json').toString()) as {
          design: Design;
        }
      ).design,
  );
  return {
    all: mean(await lengths(texts))!,
    doubtful: sum(await lengths(doubtful)) / texts.length,
    share: doubtful.length / texts.length,
    encoder: encoder!,
    student: student!,
  };
}

/** What each stage could reach if it did nothing but its arithmetic, or its writing, at this machine's best rate. */
export async function limits(data: Data): Promise<Table> {
  const { int8, fp32 } = JSON.parse((await run(await python('products.py'))).stdout()) as Record<
    'int8' | 'fp32',
    number
  >;
  const { all, doubtful, share, encoder, student } = await tokensOf(
    (await data.sentences('test')).map(({ text = '' }) => text),
  );
  const lstm = all * 2 * 4 * student.headSize * (student.bert!.width + student.headSize);
  const attempts = await data.attempts('test');
  const [sent, inserted] = await Cluster.with(undefined, async (cluster) => [
    await cluster
      .send('raw.attempts', attempts)
      .then(() => measure([], cluster.send('raw.attempts', attempts))),
    await measure(
      [],
      cluster.number(
        `INSERT INTO attempt_rows (id, subject, course_id) SELECT hex(sipHash128(number)), hex(sipHash128(number % 5000)), 'course' FROM numbers(${INSERTED_ROWS})`,
      ),
    ),
  ]);
  const stages: [string, string, number][] = [
    ['int8 matrix products', 'billions of multiply-adds', int8 / 1e9],
    ['fp32 matrix products', 'billions of multiply-adds', fp32 / 1e9],
    [
      'int8 BERT-base',
      `sentences of ${rounded(all).text} tokens`,
      int8 / transformer({ width: 768, feedForward: 3_072, layers: 12 }, all),
    ],
    ['int8 MiniLM-L6', 'sentences', int8 / transformer({ ...encoder.bert!, layers: 6 }, all)],
    ['the bundled encoder alone', 'sentences', int8 / transformer(encoder.bert!, all)],
    ['the student alone', 'sentences', fp32 / lstm],
    [
      `the cascade for topics, in which the encoder reads ${percent(share).text} of sentences and ${percent(doubtful / all).text} of tokens`,
      'sentences',
      1 / (lstm / fp32 + transformer(encoder.bert!, doubtful) / int8),
    ],
    ['the DKT network', 'attempts', fp32 / TRACING_STEP],
    ['one hop into Kafka, by kafkajs', 'attempts', attempts.length / sent.seconds],
    ['ClickHouse, writing rows that it makes itself', 'attempts', INSERTED_ROWS / inserted.seconds],
  ];
  return {
    title: 'Limits of the machine',
    rows: stages.map(([stage, unit, limit]) => ({ stage, 'at most, a second': rounded(limit), of: unit })),
  };
}
