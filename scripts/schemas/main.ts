import { writeFileSync } from 'node:fs';
import { bundledPath } from '@coursepulse/core';
import { generate } from './generate.js';

for (const [path, content] of generate(bundledPath())) writeFileSync(bundledPath(path), content);
