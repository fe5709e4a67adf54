import { BadRecord } from '@coursepulse/core';
import { readRating } from '@coursepulse/importers';
import { type Sentiment, sentimentOfStars } from '@coursepulse/sentiment/names';
import type { SentimentExample } from '@coursepulse/sentiment/training';
import { ENGLISH } from '@coursepulse/text';
import { LeftOut } from './left-out.js';
import type { TableOptions } from './options.js';
import { readTextRows, withinLimit } from './text-rows.js';

const SPELLINGS: [RegExp, Sentiment][] = [
  [/^(?:neg(?:ative)?|-)$/i, 'negative'],
  [/^neu(?:tral)?$/i, 'neutral'],
  [/^(?:pos(?:itive)?|\+)$/i, 'positive'],
];

function sentimentOf({ sentiment, rating }: Record<string, string>): Sentiment {
  if (sentiment) {
    const found = SPELLINGS.find(([pattern]) => pattern.test(sentiment));
    if (found) return found[1];
    // Numbers are not guessed at: 0 is negative in some files and neutral in others.
    throw new BadRecord('sentiment must be positive, neutral or negative');
  }
  const stars = rating ? readRating(rating, 'rating') : null;
  if (stars === null) throw new BadRecord('it has neither a sentiment nor a rating');
  const implied = sentimentOfStars(stars);
  if (implied) return implied;
  throw new BadRecord('a rating between 2 and 4 says too little');
}

/** A row's own label, or else what its stars imply. `fromStars` is set if no row had a label. */
export async function readSentimentExamples(
  file: string,
  options: TableOptions,
): Promise<{ examples: SentimentExample[]; fromStars: boolean }> {
  const examples: SentimentExample[] = [];
  const [leftOut, counted] = [new LeftOut(), withinLimit(file)];
  let fromStars = true;
  for await (const rows of readTextRows(file, { oneOf: ['sentiment', 'rating'] }, options)) {
    for (const { line, text, language, error, columns } of rows) {
      try {
        if (error) throw new BadRecord(error);
        const sentiment = sentimentOf(columns);
        if (language !== ENGLISH) throw new BadRecord('the text has no English words');
        examples.push({ text: counted(text), sentiment });
        fromStars &&= !columns.sentiment;
      } catch (fault) {
        if (!(fault instanceof BadRecord)) throw fault;
        leftOut.add(line, fault.message);
      }
    }
  }
  leftOut.report();
  return { examples, fromStars };
}
