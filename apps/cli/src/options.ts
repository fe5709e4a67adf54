import { type Command, InvalidArgumentError, Option } from 'commander';
import type { DateOrder } from '@coursepulse/importers';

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

export interface TableOptions {
  map?: Record<string, string>;
  encoding?: string;
  dateOrder?: DateOrder;
}

export interface InputOptions extends TableOptions {
  reviews?: string[];
  tweets?: string[];
  posts?: string[];
  attempts?: string[];
  attribute?: string[];
  strict?: boolean;
  json?: boolean;
}

function addMapping(text: string, map: Record<string, string> = {}): Record<string, string> {
  const [, field, column] = /^([^=]+)=(.+)$/.exec(text) ?? [];
  if (!field || !column) throw new InvalidArgumentError('Write it as FIELD=COLUMN, such as text=Comment.');
  return { ...map, [field]: column };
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
    .option('--map <field=column>', 'read a field from a column with another name; repeatable', addMapping)
    .option('--encoding <name>', 'encoding of files that are not UTF-8, such as windows-1252');
}

export function withDates(command: Command): Command {
  return command.addOption(
    new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy']),
  );
}

export function withInputs(command: Command): Command {
  command
    .option(
      '--reviews <file...>',
      'course reviews: CSV, TSV or JSON Lines, plain or .gz; - is standard input',
    )
    .option('--tweets <file...>', 'tweets')
    .option('--posts <file...>', 'forum posts')
    .option('--attempts <file...>', 'exercise attempts')
    .option('--attribute <column...>', 'also keep these columns, as attributes');
  return withDates(withTable(command))
    .option('--strict', 'exit with 1 if any row is rejected')
    .option('--json', 'print the summary as JSON');
}
