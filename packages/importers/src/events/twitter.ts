import { at, type Event, type Format, type Json, listAt, textAt } from './event.js';

const TEXTS = ['note_tweet.text', 'extended_tweet.full_text', 'full_text', 'text'];
/** Keys that a tweet from the API has, and a plain row with `id` and `text` has not. */
const MARKS = [
  'id_str',
  'extended_tweet',
  'retweeted_status',
  'note_tweet',
  'edit_history_tweet_ids',
  'referenced_tweets',
];
const PAGE_MARKS = ['includes', 'matching_rules', 'meta.result_count', '__twarc'];
/** What a stream or a search sends besides tweets. */
const NOTICES = [
  'delete.status',
  'limit.track',
  'scrub_geo',
  'status_withheld',
  'user_withheld',
  'disconnect.code',
  'warning.code',
  'meta.result_count',
];

const included = new WeakMap<Json, Map<string | undefined, unknown>>();

/** Version 2 lists the tweets that a page refers to apart from its own. */
function includedIn(page: Json, id: string | undefined): unknown {
  if (!included.has(page))
    included.set(page, new Map(listAt(page, 'includes.tweets').map((each) => [textAt(each, 'id'), each])));
  return included.get(page)!.get(id);
}

/** A retweet's own text is cut short, so the original's takes its place after "RT @name: ". */
function fullText(tweet: Json, page: Json | undefined): string | undefined {
  const own = textAt(tweet, ...TEXTS);
  const reference = listAt(tweet, 'referenced_tweets').find((each) => at(each, 'type') === 'retweeted');
  const original =
    tweet.retweeted_status ?? (page && reference ? includedIn(page, textAt(reference, 'id')) : undefined);
  const whole = textAt(original ?? reference, ...TEXTS);
  return whole ? (/^RT @\w+: /.exec(own ?? '')?.[0] ?? '') + whole : own;
}

function eventOf(tweet: Json, page: Json | undefined): Event {
  const id = textAt(tweet, 'id_str', 'id');
  // Each edit has an id of its own. All are kept under the first, so that the last replaces the others.
  const history = [
    ...listAt(tweet, 'edit_history_tweet_ids'),
    ...listAt(tweet, 'edit_history.edit_tweet_ids'),
  ];
  const edit = history.findIndex((each) => textAt({ each }, 'each') === id);
  const values = {
    tweet_id: edit > 0 ? history[0] : id,
    text: fullText(tweet, page),
    created_at: tweet.created_at,
    author_id: textAt(tweet, 'author_id', 'user.id_str', 'user.id', 'author.id'),
    // The app that sent it. Stored ids depend on this, since it has the name of a field.
    source: tweet.source,
    ...(edit > 0 && { revision: edit, attributes: { edit_id: id } }),
  };
  return { kind: 'tweet', values };
}

export const twitter: Format = {
  name: 'tweets of the Twitter API',
  read(object, page) {
    if ('tweet_id' in object) return undefined;
    if ('text' in object || 'full_text' in object) {
      const isTweet =
        MARKS.some((key) => key in object) || PAGE_MARKS.some((path) => at(page, path) !== undefined);
      return isTweet && ('id' in object || 'id_str' in object) ? [eventOf(object, page)] : undefined;
    }
    const isNotice =
      NOTICES.some((path) => at(object, path) !== undefined) ||
      textAt(listAt(object, 'errors')[0], 'title', 'code') !== undefined;
    return isNotice && !('data' in object) ? [{ skip: 'it is a notice from the API' }] : undefined;
  },
};
