export { type Draft, Drafter } from './drafter.js';
export { Endpoint } from './endpoint.js';
export { postJson, RequestFailed, type Service, withRetries } from './http.js';
export { Shelf } from './knowledge.js';
export { ForumLabeller, type Judged } from './labeller.js';
export { type Entry, passagesOf } from './markdown.js';
export { ForumModel } from './model.js';
