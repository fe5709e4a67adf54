import { hash } from 'node:crypto';
import { bundledPath } from '@coursepulse/core';
import type { JobExample } from '@coursepulse/fine-tuning/launch';
import { splitSentences } from '@coursepulse/text';
import { type DataRow, type Dataset, datasetIn } from './dataset.js';
import { withLabels } from './extra-labels.js';

const ASPECTS = ['health', 'resources', 'training', 'cost', 'learning', 'social', 'flexibility'];
const DIMENSIONS = ['question', 'answer', 'opinion', 'confusion', 'staff_needed'];

const yesNo = (yes: boolean): string => (yes ? 'yes' : 'no');

/** A fifth of each file's groups are the calibration split. A group is a review, an author or else one text. */
export function inCalibrationSplit(group: string): boolean {
  return parseInt(hash('sha256', group).slice(0, 8), 16) % 5 === 0;
}

function sentence({ text, topic = '', sentiment = '' }: DataRow): JobExample {
  return { text, labels: { topic, sentiment } };
}

function generalTweet({ text, sentiment = '' }: DataRow): JobExample {
  return { text, labels: { tweet_sentiment: sentiment } };
}

/** A few general tweets also show what is off the subject. All of them would swamp the education tweets. */
function someOffTopic(example: JobExample, index: number): JobExample {
  return index % 25 === 0 ? { ...example, labels: { ...example.labels, relevant: 'no' } } : example;
}

function educationTweet({ text, relevant, sentiment = '', aspects = '' }: DataRow): JobExample {
  if (relevant !== '1') return { text, labels: { relevant: 'no' } };
  const found = ASPECTS.map((name) => [`aspect_${name}`, yesNo(aspects.split('|').includes(name))] as const);
  return { text, labels: { relevant: 'yes', stance: sentiment, ...Object.fromEntries(found) } };
}

function post(row: DataRow): JobExample {
  const level = Number(row.urgency_1_7);
  const labels = {
    ...Object.fromEntries(DIMENSIONS.map((name) => [name, yesNo(row[name] === '1')])),
    post_sentiment: row.sentiment ?? '',
    urgency: yesNo(level >= 4),
    // The data has one post at level 7.
    urgency_level: String(Math.min(level, 6)),
  };
  return { text: row.text, labels };
}

/** The labels were given to a post's first 400 and last 200 characters, so it is learnt from those. */
function asLabelled(example: JobExample): JobExample {
  const { text, heldOut } = example;
  return heldOut || text.length <= 600 ? example : { ...example, text: `${text.slice(0, 400)} ${text.slice(-200)}`.toWellFormed() };
}

/** Every example of the multi-task encoder. A tweet or post teaches several outputs at once, so it weighs less. */
export async function multitaskExamples(dataset: Dataset): Promise<JobExample[]> {
  const own = datasetIn(bundledPath('training-data'));
  const reviews = await dataset('reviews/reviews-train');
  const sentences = reviews.flatMap(({ text }) => splitSentences(text).map((span) => span.text));
  const tweets = (await dataset('tweets/education-unlabelled')).map(({ text }) => text);

  const part = (rows: DataRow[], read: (row: DataRow) => JobExample, share: Partial<JobExample>, group?: string): JobExample[] =>
    rows.map((row) => ({ ...read(row), ...share, ...(group && { heldOut: inCalibrationSplit(row[group] || row.text) }) }));
  return [
    ...part(await dataset('reviews/sentences-train'), sentence, { weight: 1.5 }, 'review_id'),
    ...part(await withLabels('sentence-labels', sentences), sentence, {}),
    ...part(await own('synthetic-sentences'), sentence, {}),
    ...part(await dataset('tweets/tweeteval-train'), generalTweet, { repeats: 0.5 }).map(someOffTopic),
    ...part(await dataset('tweets/tweeteval-val'), generalTweet, { heldOut: true }),
    ...part(await dataset('tweets/education-train'), educationTweet, { weight: 0.7 }, 'tweet_id'),
    ...part(await withLabels('tweet-labels', tweets), educationTweet, { weight: 0.7 }),
    ...part(await dataset('posts/posts-train'), post, { weight: 0.7, repeats: 1.34 }, 'author_id').map(asLabelled),
    ...part(await own('synthetic-posts'), post, { weight: 0.5 }),
  ];
}
