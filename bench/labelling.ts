import { least } from 'd3-array';
import { csvFile, type Data, macroF1, type Row } from './data.js';
import { nodePackages, peerFile, python, topicPeer } from './install.js';
import { type Command, COURSEPULSE, type Finished, run, scratch } from './processes.js';
import { count, gigabytes, ratio, rounded, score, type Table } from './table.js';
import type { Trained } from './training.js';

const FEW = 10;
/** A command is repeated, up to so many times, while its runs have taken less than so many seconds. */
const [MAX_RUNS, REPEAT_WITHIN] = [5, 12];
/** BERT-base reads every so-manyth sentence, or it would take longer than all the rest. */
const BERT_STRIDE = 8;

/** A command that labels the file which is added to it. */
interface Contender {
  name: string;
  command: Command;
  rows: Row[];
}

/** Noise only ever adds time. */
async function fastest(command: Command): Promise<Finished> {
  const runs: Finished[] = [];
  for (let spent = 0; runs.length < MAX_RUNS && spent < REPEAT_WITHIN; spent += runs.at(-1)!.seconds)
    runs.push(await run(command));
  return least(runs, ({ seconds }) => seconds)!;
}

/** The first contender is coursepulse. A rate leaves out start-up, which is the time for ten rows. */
async function race(title: string, data: Data, column: string, contenders: Contender[]): Promise<Table> {
  const rows: Table['rows'] = [];
  let own: number | undefined;
  for (const { name, command, rows: input } of contenders) {
    const labels = await run([...command, data.path('reviews/sentences-test')]);
    const few = await fastest([...command, csvFile(input.slice(0, FEW))]);
    const all = await fastest([...command, csvFile(input)]);
    if (all.stdout().trim().split('\n').length !== input.length)
      throw new Error(`${name} did not label every row.`);
    const rate = (input.length - FEW) / (all.seconds - few.seconds);
    rows.push({
      tool: name,
      sentences: count(input.length),
      seconds: rounded(all.seconds),
      'of which start-up': rounded(few.seconds),
      'a second': rounded(rate),
      'coursepulse is': own === undefined ? '' : ratio(own / rate),
      'peak memory': gigabytes(all.bytes),
      'macro-F1': score(macroF1(await data.rows('reviews/sentences-test'), column, labels.stdout())),
    });
    own ??= rate;
  }
  return { title, rows };
}

const bundledTopics = (rows: Row[]): Contender => ({
  name: '`label topic`',
  command: [...COURSEPULSE, 'label', 'topic', '--data', scratch('no-store')],
  rows,
});

export async function topics(data: Data): Promise<Table> {
  const [rows, folder] = [await data.sentences('test'), await topicPeer(data, 'onnx')];
  return race('Topic labels', data, 'topic', [
    bundledTopics(rows),
    {
      name: 'Python ONNX Runtime, int8 MiniLM-L6',
      command: [...(await python('topics.py')), 'label', 'onnx', folder],
      rows,
    },
    {
      name: 'Transformers.js, int8 MiniLM-L6',
      command: [process.execPath, peerFile('topics.js'), await nodePackages(), folder],
      rows,
    },
  ]);
}

export async function bert(data: Data): Promise<Table> {
  const [rows, folder] = [await data.sentences('test'), await topicPeer(data, 'bert')];
  return race('Topic labels, beside BERT-base', data, 'topic', [
    bundledTopics(rows),
    {
      name: 'PyTorch, int8 BERT-base',
      command: [...(await python('topics.py')), 'label', 'bert', folder],
      rows: rows.filter((_, i) => i % BERT_STRIDE === 0),
    },
  ]);
}

export async function sentiment(data: Data, trained: Trained): Promise<Table> {
  const [rows, { store, peer }] = [await data.sentences('test', 'train'), await trained.vote()];
  return race("The papers' sentiment ensemble", data, 'sentiment', [
    {
      name: '`label sentiment`, after `train sentiment --preset vote`',
      command: [...COURSEPULSE, 'label', 'sentiment', '--data', store],
      rows,
    },
    {
      name: 'scikit-learn, the same members',
      command: [...(await python('sentiment.py')), 'label', peer],
      rows,
    },
  ]);
}
