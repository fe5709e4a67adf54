export { cleanText } from './clean.js';
export { detectLanguage, ENGLISH } from './language.js';
export { hasEmail, maskContacts } from './mask.js';
export { type SentenceSpan, sentencesOf, splitSentences } from './sentences.js';
export { withoutCode } from './code.js';
export { SUBJECT_ALIAS, SUBJECTS } from './subjects.js';
