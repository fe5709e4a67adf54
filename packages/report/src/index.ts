export { evidenceFragment, parseEvidence } from './evidence.js';
export { livePage } from './live.js';
export { offlineReport } from './offline.js';
export { findCourse, scopeOf } from './scope.js';
