export { Engine } from './engine.js';
export { serveHttp } from './full-access.js';
export { isLoopback, listen, type Listening, ownOriginOnly, tokenRequired } from './listen.js';
export { answerSql } from './protocol.js';
export { readOnly } from './read-only.js';
