export { compareGroups, type Comparison, type Sums } from './manova.js';
export { compareRatingGroups, type Grouping, type RatingAnalysis } from './rating-groups.js';
