import fc from 'fast-check';

fc.configureGlobal({ seed: 20270102, numRuns: 200 });
