/**
 * Course subjects, as a regular expression over lower-case text. Most complaints in the training data are about
 * data courses, so the bundled models read all of these as one word, and no label can depend on which it was.
 */
export const SUBJECTS =
  `\\b(?:python|r|sql|excel|java|javascript|tableau|power bi|machine learning|deep learning|data science|ml|ai
|statistics|calculus|algebra|mathematics|maths?|physics|chemistry|biology|nutrition|medicine|finance|economics|accounting
|marketing|psychology|philosophy|sociology|literature|poetry|photography)\\b`.replaceAll('\n', '');

export const SUBJECT_ALIAS = 'mathematics';
