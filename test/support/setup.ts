import * as fc from 'fast-check';
import { log } from '@coursepulse/core';

fc.configureGlobal({ seed: 20270102, numRuns: 200 });
log.level = 'silent';
