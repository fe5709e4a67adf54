import type { View } from './views.js';

const LEARNER = { mastery: 'Mean mastery of the practised skills, weighted by their evidence.' };
const MENTIONS = { reviews: 'Reviews that mention the topic, each counted once.' };

/** Views of rollups, under the catalogue's course ids. */
export const SUMMARY_VIEWS: Record<string, View> = {
  course_health: {
    row: 'course',
    columns: {
      title: "The catalogue's title, or else the id.",
      scored_sentences: 'Review sentences that have a sentiment.',
      negative_tweet_share: 'Negative tweets over relevant ones.',
      confusion_share: 'Confused posts over scored ones.',
      urgent_share: 'Urgent posts over scored ones.',
      mean_mastery: "Mean of the learners' mastery in course_learners.",
      learners_at_risk: 'Rows of learners_at_risk.',
      flagged_topics: 'Topics that topic_trends flags.',
    },
  },
  topic_trends: {
    row: 'course and topic with enough dated reviews, at its most significant rise',
    columns: {
      since: 'The first week of the recent window.',
      reviews_before: 'Earlier reviews that mention the topic.',
      reviews_since: 'Recent reviews that mention the topic.',
      negative_before: 'The share of the earlier ones that are negative on it.',
      negative_since: 'The share of the recent ones that are negative on it.',
      rise: 'The difference of those shares.',
      rise_low: "Lower end of Newcombe's 95% interval for the rise, not corrected for the choice of window.",
      rise_high: 'Upper end of that interval.',
      p_value: "Fisher's exact test, one-sided.",
      p_adjusted: "Bonferroni-corrected for all the organisation's windows, topics and courses.",
      flagged: 'Whether p_adjusted is under 0.05.',
    },
  },
  course_scores: {
    row: 'course and period',
    columns: {
      period: 'week, month, or all, which includes undated records.',
      period_start: 'Its first day, in UTC. NULL for all.',
      memberships: 'Membership in the five levels, from excellent to poor.',
      coverage: 'The total weight of the criteria that had evidence.',
      criteria: "Those criteria's values, 0 to 1.",
    },
  },
  course_advice: {
    row: 'course and topic that draws complaints',
    columns: {
      rank: '1 is the first thing to improve.',
      priority:
        'Negative reviews, each weighted from 0.5 to 1.5 by how much its author was expected to like the course.',
      sentences: 'Up to five of the clearest complaints.',
    },
  },
  course_preferences: {
    row: 'course and named author of its reviews',
    columns: {
      score: "Mean of the reviews' chance of being positive less that of being negative, -1 to 1.",
      courses_reviewed: 'Courses that the learner has reviewed.',
    },
  },
  predicted_preferences: {
    row: 'learner and course that they have not reviewed, but that is related to one they have',
    columns: {
      predicted_score: 'Expected comment score, -1 to 1.',
      based_on: "The learner's courses that it rests on.",
    },
  },
  course_activity_weekly: {
    row: 'course and week',
    columns: {
      scored_posts: 'Posts that the models could read.',
      confused_posts: 'Posts that show confusion.',
    },
  },
  topic_sentiment_weekly: { row: 'course, week and topic', columns: MENTIONS },
  topics_by_discipline: {
    row: 'discipline and topic',
    columns: { ...MENTIONS, discipline: "The catalogue's subject area, or else the review's." },
  },
  topics_by_rating: { row: 'rating group and topic', columns: MENTIONS },
  tweet_aspects_weekly: { row: 'course, week and aspect of relevant tweets, with their stance' },
  mastery_by_cohort: {
    row: 'course, cohort and skill',
    columns: {
      mean_mastery: "Mean of the learners' present mastery.",
      mastered_share: 'The share of them at 0.8 or more.',
    },
  },
  hardest_exercises: {
    row: 'course and exercise',
    columns: {
      rank: '1 is the hardest, by smoothed_success.',
      smoothed_success: "Success, drawn toward the course's by ten attempts' worth.",
    },
  },
  course_learners: {
    row: 'course and learner',
    columns: { ...LEARNER, at_risk: 'Whether they have 10 or more attempts and mastery under 0.5.' },
  },
  learners_at_risk: {
    row: 'course and learner with 10 or more attempts and mastery under 0.5',
    columns: LEARNER,
  },
  label_models: {
    row: 'task, course and model that has labelled its live records',
    columns: {
      task: 'topic, post, tracing, or the sentiment of a review, sentence, tweet or post.',
      model: 'Version of the model.',
      records: 'Live records.',
      mixed: 'Whether labels that should come from one model come from several. `relabel` mends that.',
    },
  },
  pipeline_counts: {
    row: 'kind of record, course and model',
    columns: {
      kind: 'review, tweet, post, attempt or dead letter.',
      model: 'Version of the sentiment or tracing model.',
      records: 'Live records.',
      undated: 'How many have no time.',
      first_at: 'The earliest event time.',
      last_at: 'The latest event time.',
    },
  },
};
