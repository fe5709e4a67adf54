// Generated from schemas/ by `npm run schemas`.

/** Where a record comes from. An absent value is the empty string. */
export interface Context {
  /** Organisation. */
  org_id: string;
  /** System or export that holds the record. */
  source: string;
  /** Course. */
  course_id: string;
  /** Group of learners. */
  cohort: string;
  /** Values that the user asked to pass through. */
  attributes: Record<string, string>;
}

/** Identity of a record. For each id, keep the copy with the highest version. */
export interface Envelope {
  /** Stable digest of the kind, organisation, source, course and source id. */
  id: string;
  /** Which copy this is. */
  version: Version;
  /** Keyed pseudonym of the learner or author, if the source names one. */
  subject: null | string;
  /** True if the source withdrew the record. Its content is then empty. */
  deleted: boolean;
}

/** An exercise for a learner to try next. */
export interface Recommendation {
  /** An exercise of the course that the learner has not solved. */
  exercise_id: string;
  /** Skills that it tests. */
  skills: string[];
  /** Chance of success, by the blend of the learner's and similar learners' knowledge. */
  predicted: number;
  /** Why it was chosen, as a sentence. */
  reason: string;
}

/** An entry of a course's knowledge base. */
export interface Resource {
  /** document, faq or thread. */
  kind: string;
  /** Its heading or question. */
  title: string;
  /** A URL, a file with its heading or line, or an answer's post_id. */
  location: string;
  /** Cosine with the post. */
  similarity: number;
}

/** One sentence of a review. */
export interface Sentence {
  /** Offset of its first character in the review's text, in Unicode code points from 0. */
  start: number;
  /** Offset just past its last character. */
  end: number;
  /** The sentence. */
  text: string;
  /** ISO 639-1 code, or und when there are no words or the language is unknown. */
  language: string;
  /** Main topic. Null with no words, or in a language that the model lacks. */
  topic: null | string;
  /** The model's probability for that topic. */
  topic_confidence: null | number;
  /** positive, neutral, negative, or unscored (no words, or a language that the model lacks). */
  sentiment: string;
  /** The model's probability for that sentiment. */
  sentiment_confidence: null | number;
  /** Further topics at or above the model's threshold, likeliest first. */
  other_topics: string[];
  /** Probability of each sentiment. Empty when unscored. */
  sentiment_probabilities: Record<string, number>;
  /** What each member of the ensemble would have said alone. */
  sentiment_votes: Record<string, string>;
}

/** A learner's mastery of one skill after an attempt. */
export interface SkillMastery {
  /** The skill; the exercise id for an attempt that names no skill. */
  skill: string;
  /** Chance of answering a typical exercise of this skill correctly, 0 to 1. */
  level: number;
  /** The learner's attempts at this skill so far. */
  evidence: number;
}

/** Orders the copies of one record. Compare the fields in order; the highest wins. */
export interface Version {
  /** Rises with each edit or deletion at the source. */
  revision: number;
  /** Rises each time a model is activated. */
  generation: number;
  /** Rises when an attempt is traced again because the learner's log changed. 0 for text. */
  trace: number;
}

/** A validated attempt on attempts.clean. */
export interface Attempt {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** The source's own id, or a derived one that starts with auto-. */
  attempt_id: string;
  /** The source's id for the learner; a pseudonym if that held an e-mail address. */
  learner_id: string;
  /** What was answered. */
  exercise_id: string;
  /** Skills that the exercise tests. */
  skills: string[];
  /** Credit, 0 to 1. */
  correct: number;
  /** When. */
  attempted_at: null | number;
  /** The source's own order, which settles equal or missing times. */
  sequence: null | number;
}

/** A rejected record on dead-letters. */
export interface DeadLetter {
  /** Digest of the worker, position and bytes, so that a repeat has the same id. */
  id: string;
  /** Who rejected it. */
  worker: string;
  /** The topic that it came from or was meant for. */
  topic: string;
  /** file:line, or topic:partition:offset. */
  position: string;
  /** The cause. Never quotes the record. */
  reason: string;
  /** Its first 4,096 bytes, with e-mail addresses and phone numbers masked. */
  payload: Buffer;
  /** Size of the whole record in bytes. */
  payload_size: number;
  /** SHA-256 of the whole record, in hex. */
  payload_digest: string;
  /** When it was rejected. */
  rejected_at: number;
}

/** A draft reply to a post, or its referral to a person, on forum.interventions. */
export interface ForumIntervention {
  /** The post's. It is deleted if this version of the post needs no intervention. */
  envelope: Envelope;
  /** Origin of the post. */
  context: Context;
  /** The post. */
  post_id: string;
  /** Its thread. */
  thread_id: string;
  /** When the post was written. */
  created_at: null | number;
  /** reply or refer. Empty when deleted. */
  action: string;
  /** For a referral: low_confidence, staff_needed, no_match or unscored. For a reply: retrieved or generated. */
  reason: string;
  /** The post's priority. */
  priority: null | number;
  /** The post's forum_confidence. */
  confidence: null | number;
  /** The draft, with its sources and related resources. Empty for a referral. */
  reply: string;
  /** What the reply was taken or written from. */
  sources: Resource[];
  /** Other entries that may help. */
  related: Resource[];
}

/** A traced attempt on labeled.attempts. */
export interface LabeledAttempt {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** The source's own id, or a derived one that starts with auto-. */
  attempt_id: string;
  /** The source's id for the learner; a pseudonym if that held an e-mail address. */
  learner_id: string;
  /** What was answered. */
  exercise_id: string;
  /** Skills that the exercise tests. */
  skills: string[];
  /** Credit, 0 to 1. */
  correct: number;
  /** When. */
  attempted_at: null | number;
  /** The source's own order, which settles equal or missing times. */
  sequence: null | number;
  /** Place among the learner's attempts in the course, from 1. 0 if deleted. */
  position: number;
  /** Chance of a correct answer, estimated before the answer was seen. Null if deleted. */
  predicted: null | number;
  /** Mastery of the attempt's skills afterwards. */
  mastery: SkillMastery[];
  /** Version of the tracing model. */
  tracing_model: string;
  /** Why Elo alone made the prediction: no model, unseen skill or unseen exercise. Otherwise empty. */
  fallback: string;
}

/** A forum post on labeled.posts. */
export interface LabeledPost {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** The source's own id, or a derived one that starts with auto-. */
  post_id: string;
  /** The source's id for the author; a pseudonym if that held an e-mail address. */
  author_id: string;
  /** When it was written. */
  created_at: null | number;
  /** Cleaned text, with e-mail addresses and phone numbers masked. */
  text: string;
  /** ISO 639-1 code, or und when there are no words or the language is unknown. */
  language: string;
  /** Subject area. */
  discipline: string;
  /** Thread. */
  thread_id: string;
  /** Post that it replies to. */
  parent_id: string;
  /** Such as learner or staff. */
  author_role: string;
  /** positive, neutral, negative, or unscored (no words, or a language that the model lacks). */
  sentiment: string;
  /** The model's probability for that sentiment. */
  sentiment_confidence: null | number;
  /** Probability of each sentiment. Empty when unscored. */
  sentiment_probabilities: Record<string, number>;
  /** Version of the sentiment model. */
  sentiment_model: string;
  /** What each member of the ensemble would have said alone. */
  sentiment_votes: Record<string, string>;
  /** Whether it asks for information or help. Null when unscored. */
  question: null | boolean;
  /** Calibrated probability of question. */
  question_probability: null | number;
  /** Whether it tries to settle someone else's problem. Null when unscored. */
  answer: null | boolean;
  /** Calibrated probability of answer. */
  answer_probability: null | number;
  /** Whether it gives a personal view. Null when unscored. */
  opinion: null | boolean;
  /** Calibrated probability of opinion. */
  opinion_probability: null | number;
  /** Whether it shows that its author is lost or stuck. Null when unscored. */
  confusion: null | boolean;
  /** Calibrated probability of confusion. */
  confusion_probability: null | number;
  /** Whether it needs an instructor soon: 4 or more on the scale. Null when unscored. */
  urgency: null | boolean;
  /** Calibrated probability of urgency. */
  urgency_probability: null | number;
  /** Whether it raises something that only staff can put right. Null when unscored. */
  staff_needed: null | boolean;
  /** Calibrated probability of staff_needed. */
  staff_needed_probability: null | number;
  /** From 1 (can be ignored) to 7 (act at once). */
  urgency_1_7: null | number;
  /** Whether it is a question, confused, urgent or for staff, and not written by staff. */
  needs_response: null | boolean;
  /** From 0 to 1. Urgent posts have 0.5 or more. */
  priority: null | number;
  /** How sure the decision on needs_response is. */
  forum_confidence: null | number;
  /** Whether author_role is one of the staff's. */
  from_staff: boolean;
  /** encoder, endpoint, or endpoint_failed if the local result went out in its place. Empty when unscored. */
  second_voice: string;
  /** Versions of the models that were fused, joined by +. */
  forum_model: string;
}

/** A review on labeled.reviews. */
export interface LabeledReview {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** The source's own id, or a derived one that starts with auto-. */
  review_id: string;
  /** The source's id for the author; a pseudonym if that held an e-mail address. */
  author_id: string;
  /** When it was written. */
  created_at: null | number;
  /** Cleaned text, with e-mail addresses and phone numbers masked. */
  text: string;
  /** ISO 639-1 code, or und when there are no words or the language is unknown. */
  language: string;
  /** Subject area. */
  discipline: string;
  /** Stars, 1 to 5. */
  rating: null | number;
  /** A review's sentences, in order. */
  sentences: Sentence[];
  /** Version of the topic model. */
  topic_model: string;
  /** positive, neutral, negative, or unscored (no words, or a language that the model lacks). */
  sentiment: string;
  /** The model's probability for that sentiment. */
  sentiment_confidence: null | number;
  /** Probability of each sentiment. Empty when unscored. */
  sentiment_probabilities: Record<string, number>;
  /** Version of the sentiment model. */
  sentiment_model: string;
  /** What each member of the ensemble would have said alone. */
  sentiment_votes: Record<string, string>;
  /** Version of the sentences' sentiment model. If empty, it is sentiment_model. */
  sentence_model: string;
}

/** A tweet on labeled.tweets. */
export interface LabeledTweet {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** The source's own id, or a derived one that starts with auto-. */
  tweet_id: string;
  /** The source's id for the author; a pseudonym if that held an e-mail address. */
  author_id: string;
  /** When it was written. */
  created_at: null | number;
  /** Cleaned text, with e-mail addresses and phone numbers masked. */
  text: string;
  /** ISO 639-1 code, or und when there are no words or the language is unknown. */
  language: string;
  /** positive, neutral, negative, or unscored (no words, or a language that the model lacks). */
  sentiment: string;
  /** The model's probability for that sentiment. */
  sentiment_confidence: null | number;
  /** Probability of each sentiment. Empty when unscored. */
  sentiment_probabilities: Record<string, number>;
  /** Version of the sentiment model. */
  sentiment_model: string;
  /** What each member of the ensemble would have said alone. */
  sentiment_votes: Record<string, string>;
  /** Whether it is someone's own word on online education. Null if it was not judged. */
  relevant: null | boolean;
  /** repost, language, keywords or off_topic (which covers adverts and spam). Empty if relevant. */
  irrelevant_reason: string;
  /** Any of cost, flexibility, health, learning, resources, social and training. */
  aspects: string[];
}

/** A learner's whole list for one course, on learner.recommendations. A higher version replaces it. */
export interface LearnerRecommendations {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin of the learner's last attempt. */
  context: Context;
  /** The source's id for the learner; a pseudonym if that held an e-mail address. */
  learner_id: string;
  /** Best first. Empty if none lies in the band. */
  exercises: Recommendation[];
  /** Version of the tracing model. */
  tracing_model: string;
}

/** An answer to an exercise on raw.attempts. Plain JSON with the same field names is accepted too. */
export interface RawAttempt {
  /** The source's own id. */
  attempt_id: null | string;
  /** Who answered. */
  learner_id: null | string;
  /** What was answered. */
  exercise_id: null | string;
  /** Skills that the exercise tests. */
  skills: null | string[];
  /** Credit, 0 to 1. */
  correct: null | number;
  /** When. */
  attempted_at: null | number;
  /** The source's own order, which settles equal or missing times. */
  sequence: null | number;
  /** Organisation. */
  org_id: null | string;
  /** System or export that holds the record. */
  source: null | string;
  /** Course. */
  course_id: null | string;
  /** Group of learners. */
  cohort: null | string;
  /** Values to pass through. */
  attributes: null | Record<string, string>;
  /** Time of the last edit. */
  updated_at: null | number;
  /** Edit counter, used instead of updated_at. */
  revision: null | number;
  /** True to withdraw the record with this id. */
  deleted: null | boolean;
  /** Stamped by coursepulse on a record that has no id of its own. */
  derived_id: null | string;
  /** Set to ids if the person's id is a name, to have it replaced by a pseudonym. */
  conceal: null | string;
}

/** A forum post on raw.posts. Plain JSON with the same field names is accepted too. */
export interface RawPost {
  /** The source's own id. */
  post_id: null | string;
  /** What the author wrote. May hold HTML. */
  text: null | string;
  /** When it was written. */
  created_at: null | number;
  /** Who wrote it. */
  author_id: null | string;
  /** Subject area. */
  discipline: null | string;
  /** Thread. */
  thread_id: null | string;
  /** Post that it replies to. */
  parent_id: null | string;
  /** Such as learner or staff. */
  author_role: null | string;
  /** Organisation. */
  org_id: null | string;
  /** System or export that holds the record. */
  source: null | string;
  /** Course. */
  course_id: null | string;
  /** Group of learners. */
  cohort: null | string;
  /** Values to pass through. */
  attributes: null | Record<string, string>;
  /** Time of the last edit. */
  updated_at: null | number;
  /** Edit counter, used instead of updated_at. */
  revision: null | number;
  /** True to withdraw the record with this id. */
  deleted: null | boolean;
  /** Stamped by coursepulse on a record that has no id of its own. */
  derived_id: null | string;
  /** Set to ids if the person's id is a name, to have it replaced by a pseudonym. */
  conceal: null | string;
}

/** A course review on raw.reviews. Plain JSON with the same field names is accepted too. */
export interface RawReview {
  /** The source's own id. */
  review_id: null | string;
  /** What the author wrote. May hold HTML. */
  text: null | string;
  /** When it was written. */
  created_at: null | number;
  /** Who wrote it. */
  author_id: null | string;
  /** Subject area. */
  discipline: null | string;
  /** Stars, 1 to 5. */
  rating: null | number;
  /** Organisation. */
  org_id: null | string;
  /** System or export that holds the record. */
  source: null | string;
  /** Course. */
  course_id: null | string;
  /** Group of learners. */
  cohort: null | string;
  /** Values to pass through. */
  attributes: null | Record<string, string>;
  /** Time of the last edit. */
  updated_at: null | number;
  /** Edit counter, used instead of updated_at. */
  revision: null | number;
  /** True to withdraw the record with this id. */
  deleted: null | boolean;
  /** Stamped by coursepulse on a record that has no id of its own. */
  derived_id: null | string;
  /** Set to ids if the person's id is a name, to have it replaced by a pseudonym. */
  conceal: null | string;
}

/** A tweet on raw.tweets. Plain JSON with the same field names is accepted too. */
export interface RawTweet {
  /** The source's own id. */
  tweet_id: null | string;
  /** What the author wrote. May hold HTML. */
  text: null | string;
  /** When it was written. */
  created_at: null | number;
  /** Who wrote it. */
  author_id: null | string;
  /** Organisation. */
  org_id: null | string;
  /** System or export that holds the record. */
  source: null | string;
  /** Course. */
  course_id: null | string;
  /** Group of learners. */
  cohort: null | string;
  /** Values to pass through. */
  attributes: null | Record<string, string>;
  /** Time of the last edit. */
  updated_at: null | number;
  /** Edit counter, used instead of updated_at. */
  revision: null | number;
  /** True to withdraw the record with this id. */
  deleted: null | boolean;
  /** Stamped by coursepulse on a record that has no id of its own. */
  derived_id: null | string;
  /** Set to ids if the person's id is a name, to have it replaced by a pseudonym. */
  conceal: null | string;
}

/** A forum post that has its sentiment, on text.posts. */
export interface ScoredPost {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** The source's own id, or a derived one that starts with auto-. */
  post_id: string;
  /** The source's id for the author; a pseudonym if that held an e-mail address. */
  author_id: string;
  /** When it was written. */
  created_at: null | number;
  /** Cleaned text, with e-mail addresses and phone numbers masked. */
  text: string;
  /** ISO 639-1 code, or und when there are no words or the language is unknown. */
  language: string;
  /** Subject area. */
  discipline: string;
  /** Thread. */
  thread_id: string;
  /** Post that it replies to. */
  parent_id: string;
  /** Such as learner or staff. */
  author_role: string;
  /** positive, neutral, negative, or unscored (no words, or a language that the model lacks). */
  sentiment: string;
  /** The model's probability for that sentiment. */
  sentiment_confidence: null | number;
  /** Probability of each sentiment. Empty when unscored. */
  sentiment_probabilities: Record<string, number>;
  /** Version of the sentiment model. */
  sentiment_model: string;
  /** What each member of the ensemble would have said alone. */
  sentiment_votes: Record<string, string>;
  /** The encoder's probabilities by output and label, as one item. */
  scores: Record<string, Record<string, number>>[];
  /** Version of the encoder that gave the scores. */
  encoder_model: string;
}

/** A review, tweet or post between workers, on text.clean and text.topics. */
export interface TextRecord {
  /** Identity and version. */
  envelope: Envelope;
  /** Origin. */
  context: Context;
  /** review, tweet or post. */
  kind: string;
  /** The source's own id, or a derived one that starts with auto-. */
  source_id: string;
  /** The source's id for the author; a pseudonym if that held an e-mail address. */
  author_id: string;
  /** When it was written. */
  created_at: null | number;
  /** Cleaned text, with e-mail addresses and phone numbers masked. */
  text: string;
  /** ISO 639-1 code, or und when there are no words or the language is unknown. */
  language: string;
  /** Subject area. */
  discipline: string;
  /** Stars, 1 to 5. */
  rating: null | number;
  /** Thread. */
  thread_id: string;
  /** Post that it replies to. */
  parent_id: string;
  /** Such as learner or staff. */
  author_role: string;
  /** A review's sentences, in order. */
  sentences: Sentence[];
  /** Version of the topic model. */
  topic_model: string;
  /** The encoder's probabilities by output and label: for each sentence of a review, or else for the text. */
  scores: Record<string, Record<string, number>>[];
  /** Version of the encoder that gave the scores. */
  encoder_model: string;
}

export interface Records {
  Attempt: Attempt;
  DeadLetter: DeadLetter;
  ForumIntervention: ForumIntervention;
  LabeledAttempt: LabeledAttempt;
  LabeledPost: LabeledPost;
  LabeledReview: LabeledReview;
  LabeledTweet: LabeledTweet;
  LearnerRecommendations: LearnerRecommendations;
  RawAttempt: RawAttempt;
  RawPost: RawPost;
  RawReview: RawReview;
  RawTweet: RawTweet;
  ScoredPost: ScoredPost;
  TextRecord: TextRecord;
}
