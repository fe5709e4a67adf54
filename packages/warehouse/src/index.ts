export { appendToLog, readLogs } from './attempt-log.js';
export { serveHttp } from './http-server.js';
export { migrate, requireMigrated } from './migrations.js';
export { activateModels, type ActiveModel, activeModels, type Task } from './models.js';
export { pseudonymKey } from './pseudonym-key.js';
export { assignRevisions, type Content } from './revisions.js';
export { STORED_TOPICS, storedVersions, type StoredTopic, storeRecords } from './rows.js';
export { hasStore, type Location, Warehouse } from './warehouse.js';
export { loadModelFiles, storeModelFiles } from './model-files.js';
