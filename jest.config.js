const shared = {
  testEnvironment: '<rootDir>/test/support/environment.js',
  setupFiles: ['<rootDir>/test/support/setup.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'esnext', parser: { syntax: 'typescript' } } }] },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': ['$1.ts', '$1.js'] },
  modulePathIgnorePatterns: ['<rootDir>/(dist|\\.cache|\\.nx)/'],
};

export default {
  // Generous, because no test asserts on time. It only ends a test that hangs.
  testTimeout: 300_000,
  // One more than the cores of CI, because the Kafka tests often wait.
  maxWorkers: 3,
  globalSetup: '<rootDir>/test/support/make-empty-store.js',
  projects: [
    { ...shared, displayName: 'local', testRegex: '(?<!\\.kafka|\\.tensorflow)\\.test\\.ts$' },
    {
      ...shared,
      displayName: 'tensorflow',
      testRegex: '\\.tensorflow\\.test\\.ts$',
      globalSetup: '<rootDir>/test/support/set-up-tensorflow.js',
    },
    {
      ...shared,
      displayName: 'kafka',
      testRegex: '\\.kafka\\.test\\.ts$',
      globalSetup: '<rootDir>/test/support/start-kafka.js',
      globalTeardown: '<rootDir>/test/support/stop-kafka.js',
    },
  ],
};
