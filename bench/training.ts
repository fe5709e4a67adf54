import { writeFileSync } from 'node:fs';
import { fitFeatures, prepare, type SentimentExample } from '@coursepulse/sentiment/training';
import { cleanText } from '@coursepulse/text';
import { csvFile, type Data } from './data.js';
import { python } from './install.js';
import { type Command, COURSEPULSE, type Finished, run, scratch } from './processes.js';
import { gigabytes, ratio, rounded, type Table } from './table.js';

const FINE_TUNED_ROWS = 1_500;

/** The same kind of model, trained on the same file by coursepulse into `store`, and by a peer into `peer`. */
interface Pair {
  store: string;
  peer: string;
  runs: [own: Finished, peer: Finished];
}

async function pair(own: Command, peer: (path: string) => Command): Promise<Pair> {
  const [store, path] = [scratch('store'), scratch('model')];
  return {
    store,
    peer: path,
    runs: [await run([...COURSEPULSE, 'train', ...own, '--data', store]), await run(peer(path))],
  };
}

/** Trains each pair of models once, for all the rows that need it. */
export class Trained {
  private readonly pairs: Record<string, Promise<Pair> | undefined> = {};

  constructor(private readonly data: Data) {}

  vote(): Promise<Pair> {
    return (this.pairs.vote ??= (async () => {
      const rows = (await this.data.rows('reviews/sentences-train')).filter(
        ({ sentiment }) => sentiment !== 'mixed',
      );
      const { examples } = await prepare(
        rows.map(({ text = '', sentiment }) => ({ text: cleanText(text), sentiment }) as SentimentExample),
      );
      const [file, features, script] = [
        csvFile(rows),
        scratch('features.json'),
        await python('sentiment.py'),
      ];
      writeFileSync(
        features,
        JSON.stringify(
          fitFeatures(examples, { view: 'default', ngrams: '1', knowledgebase: 'wordnet', signals: true })
            .spec,
        ),
      );
      return pair(['sentiment', file, '--preset', 'vote', '--folds', '2'], (path) => [
        ...script,
        'train',
        path,
        file,
        features,
      ]);
    })());
  }

  tracing(): Promise<Pair> {
    const file = this.data.path('attempts/assist09-train');
    return (this.pairs.tracing ??= python('tracing.py').then((script) =>
      pair(['tracing', file], (path) => [...script, 'train', path, file]),
    ));
  }
}

export async function training(data: Data, trained: Trained): Promise<Table> {
  const [file, script] = [
    csvFile((await data.rows('reviews/oats-train')).slice(0, FINE_TUNED_ROWS)),
    await python('fine_tune.py'),
  ];
  const pairs: Record<string, Pair> = {
    '`train tracing`, 220,070 attempts, 8 epochs': await trained.tracing(),
    '`train topic --fine-tune`, MiniLM-L6, 1,500 sentences, 1 epoch': await pair(
      ['topic', file, '--encoder', 'sentence-transformers/all-MiniLM-L6-v2', '--epochs', '1'],
      () => [...script, file],
    ),
  };
  return {
    title: 'Training',
    rows: Object.entries(pairs).map(
      ([
        work,
        {
          runs: [own, peer],
        },
      ]) => ({
        work,
        seconds: rounded(own.seconds),
        "PyTorch's": rounded(peer.seconds),
        'coursepulse is': ratio(peer.seconds / own.seconds),
        'peak memory': gigabytes(own.bytes),
        "PyTorch's memory": gigabytes(peer.bytes),
      }),
    ),
  };
}
