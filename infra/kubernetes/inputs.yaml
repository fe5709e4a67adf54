# The topics that each worker reads, whose lag it is scaled on.
preprocessor: [raw.reviews, raw.tweets, raw.posts, raw.attempts]
topic-classifier: [text.clean]
sentiment-scorer: [text.topics]
forum-curator: [text.posts]
knowledge-tracer: [attempts.clean]
clickhouse-sink:
  - labeled.reviews
  - labeled.tweets
  - labeled.posts
  - labeled.attempts
  - learner.recommendations
  - forum.interventions
  - dead-letters
