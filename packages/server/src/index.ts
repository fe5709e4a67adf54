export { type ServeOptions, startServer } from './server.js';
