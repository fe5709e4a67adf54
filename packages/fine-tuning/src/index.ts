export { serveJob } from './serve.js';
