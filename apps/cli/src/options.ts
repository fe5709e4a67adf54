import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ReadOptions } from '@coursepulse/importers';
import { parseRatingScale } from '@coursepulse/importers/rating-scale';

export const DEFAULT_DATA = '.coursepulse';

export interface StoreOptions {
  data?: string;
}

export interface ModelOptions extends StoreOptions {
  model?: string;
}

export interface ReportOptions {
  json?: boolean;
  confusion?: string;
}

export type TableOptions = Pick<
  ReadOptions,
  'map' | 'set' | 'encoding' | 'sheet' | 'ratingScale' | 'dateOrder' | 'quiz'
>;

export interface InputOptions extends TableOptions {
  reviews?: string[];
  tweets?: string[];
  posts?: string[];
  attempts?: string[];
  attribute?: string[];
  strict?: boolean;
  json?: boolean;
}

function pairOf(text: string, form: string): [field: string, value: string] {
  const [, field, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!field || !value) throw new InvalidArgumentError(`Write it as ${form}.`);
  return [field, value];
}

/** The text may come from several columns. For any other field the last choice holds. */
function addMapping(text: string, map: TableOptions['map'] = {}): TableOptions['map'] {
  const [field, column] = pairOf(text, 'FIELD=COLUMN, such as text=Comment');
  return { ...map, [field]: field === 'text' && map.text ? [map.text, column].flat() : column };
}

function addValue(text: string, set: Record<string, string> = {}): Record<string, string> {
  const [field, value] = pairOf(text, 'FIELD=VALUE, such as course_id=algebra-1');
  return { ...set, [field]: value };
}

export function wholeNumber(low: number, high: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= low && Number(text) <= high) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${low} to ${high}.`);
  };
}

export function between(low: number, high: number): (text: string) => number {
  return (text) => {
    if (Number(text) >= low && Number(text) <= high) return Number(text);
    throw new InvalidArgumentError(`It must be a number from ${low} to ${high}.`);
  };
}

export function svgFile(path: string): string {
  if (/\.svg$/i.test(path)) return path;
  throw new InvalidArgumentError('The picture is SVG, so its name must end in .svg.');
}

export function withReport(command: Command): Command {
  return command
    .option('--confusion <file.svg>', 'draw the confusion matrix', svgFile)
    .option('--json', 'print the result as JSON');
}

export function withModel(command: Command): Command {
  return withStore(command).option('--model <dir>', "a topic model directory, in place of the store's model");
}

export function withStore(command: Command): Command {
  return command.option(
    '--data <dir>',
    `embedded store (default: CLICKHOUSE_URL if set, else ${DEFAULT_DATA})`,
  );
}

export function withTable(command: Command): Command {
  return command
    .option(
      '--map <field=column>',
      'read a field from a column, by its name or as #3; text takes several; repeatable',
      addMapping,
    )
    .option('--set <field=value>', 'give a field this value where a row has none; repeatable', addValue)
    .option(
      '--rating-scale <worst-best>',
      'the scale of the ratings, such as 1-10, if it is not 1-5',
      parseRatingScale,
    )
    .option('--sheet <name>', 'the sheet to read from a workbook')
    .option('--encoding <name>', 'encoding of files that are not UTF-8, such as windows-1252');
}

export function withDates(command: Command): Command {
  return command
    .option('--quiz <name>', 'the quiz that a file of Moodle grades is of')
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy']));
}

/** Everything that says how a file is read into records. */
export function withReading(command: Command): Command {
  return withDates(
    withTable(command.option('--attribute <column...>', 'also keep these columns, as attributes')),
  );
}

export function withInputs(command: Command): Command {
  command
    .option(
      '--reviews <file...>',
      'course reviews: CSV, TSV, xlsx, JSON or Parquet, plain or gzip; - is standard input',
    )
    .option('--tweets <file...>', "tweets: a table, or the Twitter API's JSON")
    .option('--posts <file...>', 'forum posts: a table, or xAPI, Caliper or Open edX events')
    .option(
      '--attempts <file...>',
      'exercise attempts: a table, such events, or an ASSISTments, DataShop or Moodle export',
    );
  return withReading(command)
    .option('--strict', 'exit with 1 if any row is rejected')
    .option('--json', 'print the summary as JSON');
}
