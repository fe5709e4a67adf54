import { Option, program } from 'commander';
import { range } from 'd3-array';
import { Cluster, stopBroker } from './cluster.js';
import { csvFile, Data, type Row } from './data.js';
import { COURSEPULSE, type Environment, run, scratch } from './processes.js';
import { count, json, markdown, rounded, type Table } from './table.js';

/** `%name` is a file of so many rows, `@name` a store that later commands share, and `>name` a new path. */
const COMMANDS = `label topic %sentences
label sentiment %sentences
label tweet %tweets
label post %posts
label post %shortPosts
run --reviews %reviews --data @reviews
run --tweets %tweets --data >store
run --posts %posts --data >store
run --posts %shortPosts --data >store
run --attempts %attempts --data @attempts
produce --attempts %attempts
label topic %sentences --data @reviews
label sentiment %sentences --data @reviews
sql QUERY --data @reviews
export reviews --out >out.csv --data @reviews
export attempts --out >out.parquet --data @attempts
report --out >out.html --data @reviews
stats --data @reviews
score --data @reviews
advise --data @reviews
uncertain sentence --data @reviews
catalogue %courses --data >store
knowledge %answers --data >store
train topic %sentences --data >store
train sentiment %sentences --data >store
train post %posts --data >store
train tracing %attempts --data >store
evaluate topic %sentences
evaluate sentiment %sentences --no-grid
evaluate post %posts --no-settings
evaluate tracing %attempts
evaluate agreement %sentences topic sentiment`.split('\n');
const QUERY = 'SELECT topic, sentiment, count() FROM review_sentences GROUP BY ALL';
/** In characters. A million posts of every length would take hours. */
const SHORT_POST = 140;

const [folder = ''] = program
  .description('Times each command that reads rows, start-up included, and prints seconds as Markdown.')
  .argument('<folder>', 'the data sets, laid out as in models/README.md')
  .addOption(
    new Option('--rows <counts>', 'sizes of input, smallest first')
      .argParser((list) => list.split(',').map(Number))
      .default([10, 10_000, 1_000_000]),
  )
  .option('--only <pattern>', 'only the commands that match this regular expression', '')
  .option('--within <seconds>', 'leave out a size that the two before it say would take longer', Number, 600)
  .option('--json', 'print JSON instead')
  .parse().args;
const options = program.opts<{ rows: number[]; only: string; within: number; json?: boolean }>();
const data = new Data(folder);

const sentences = (await data.rows('reviews/sentences-train')).filter(
  ({ sentiment }) => sentiment !== 'mixed',
);
const SOURCES: Record<string, () => Row[] | Promise<Row[]>> = {
  sentences: () => sentences,
  reviews: async () => [...(await data.reviews('test')), ...(await data.reviews('train'))],
  tweets: () => data.rows('tweets/tweeteval-test'),
  posts: () => data.rows('posts/posts-train'),
  shortPosts: async () =>
    (await data.rows('posts/posts-train')).filter(({ text = '' }) => text.length <= SHORT_POST),
  attempts: () => data.rows('attempts/assist09-train'),
  courses: () => [{ course_id: 'course', title: 'A course' }],
  answers: () => sentences.map(({ text = '' }) => ({ question: text, answer: 'See the notes.' })),
};

/** A source that is too short is repeated, with the number of the copy added to whatever must not repeat. */
async function fileOf(name: string, size: number): Promise<string> {
  const rows = await SOURCES[name]!();
  const marked = Object.keys(rows[0]!).filter(
    (column) =>
      /^(?:text|(?:review|tweet|post|learner)_id)$/.test(column) || name === 'courses' || name === 'answers',
  );
  return csvFile(
    range(size).map((i) => {
      const [row, copy] = [rows[i % rows.length]!, Math.floor(i / rows.length)];
      return copy === 0
        ? row
        : { ...row, ...Object.fromEntries(marked.map((column) => [column, `${row[column]!} ${copy}`])) };
    }),
  );
}

const paths = new Map<string, string>();

/** Undefined if the command reads a store that has not been filled. */
async function argumentsOf(command: string, size: number): Promise<string[] | undefined> {
  const args: string[] = [];
  for (const word of command.split(' ')) {
    const [name, key] = [word.slice(1), `${word}${size}`];
    if (word.startsWith('@') && command.startsWith('run')) paths.set(key, scratch(name));
    if (word.startsWith('@') && !paths.has(key)) return undefined;
    if (word.startsWith('%') && !paths.has(key)) paths.set(key, await fileOf(name, size));
    args.push(paths.get(key) ?? (word.startsWith('>') ? scratch(name) : word.replace('QUERY', QUERY)));
  }
  return args;
}

const table: Table = { title: 'Seconds for each command', rows: [] };
for (const command of COMMANDS.filter((each) => new RegExp(options.only).test(each))) {
  const words = command
    .replace(/ (?:--\w+ )?>\S+| %\w+| QUERY| topic sentiment/g, '')
    .replace(/ --data @\w+/, command.startsWith('label') ? ' --data' : '');
  const name = `\`${words}\`${command.includes('%shortPosts') ? ', short' : ''}`;
  const row: Table['rows'][number] = { command: name };
  let [before, last] = [undefined, undefined] as ({ size: number; seconds: number } | undefined)[];
  for (const size of options.rows) {
    const expected = last && (size * (last.seconds - (before?.seconds ?? last.seconds))) / last.size;
    const args = (expected ?? 0) > options.within ? undefined : await argumentsOf(command, size);
    const column = `${count(size).text} rows`;
    row[column] = 'not run';
    if (!args) continue;
    const time = (env?: Environment): ReturnType<typeof run> => run([...COURSEPULSE, ...args], env);
    try {
      const { seconds } = await (command.startsWith('produce')
        ? Cluster.with(undefined, ({ env }) => time(env))
        : time());
      [before, last, row[column]] = [last, { size, seconds }, rounded(seconds)];
      console.error(`${name}, ${column}: ${rounded(seconds).text} s`);
    } catch (error) {
      // Some commands need more than a few rows, and say so.
      console.error((error as Error).message);
      [before, last, row[column]] = [last, { size, seconds: 0 }, 'refused'];
    }
  }
  table.rows.push(row);
}
await stopBroker();
console.log(options.json ? json({ tables: [table] }) : markdown(table));
