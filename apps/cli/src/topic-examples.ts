import type { TopicExample } from '@coursepulse/topics/train';
import { LeftOut } from './left-out.js';
import type { TableOptions } from './options.js';
import { oneSpelling } from './spellings.js';
import { readTextRows, withinLimit } from './text-rows.js';

export async function readExamples(
  file: string,
  languages: string[],
  options: TableOptions,
): Promise<TopicExample[]> {
  const examples: TopicExample[] = [];
  const leftOut = new LeftOut();
  const [spelt, counted] = [oneSpelling(), withinLimit(file)];
  for await (const rows of readTextRows(file, { required: ['topic'] }, options)) {
    for (const { line, text, language, error, columns } of rows) {
      if (error || !columns.topic) leftOut.add(line, error ?? 'topic is missing');
      else if (languages.includes(language))
        examples.push({ text: counted(text), topic: spelt(columns.topic) });
      else leftOut.add(line, `the text has no words in the model's language (${languages.join(', ')})`);
    }
  }
  leftOut.report();
  return examples;
}

export async function readCorpus(
  file: string,
  languages: string[],
  { encoding }: TableOptions,
): Promise<string[]> {
  const texts: string[] = [];
  const counted = withinLimit(file);
  for await (const rows of readTextRows(file, {}, { encoding })) {
    for (const { text, language } of rows) if (languages.includes(language)) texts.push(counted(text));
  }
  return texts;
}
