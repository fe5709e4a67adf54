import { writeFileSync } from 'node:fs';
import Papa from 'papaparse';
import { bundledPath } from '@coursepulse/core';
import { SAMPLE } from './sample.js';

for (const [name, rows] of Object.entries(SAMPLE)) {
  writeFileSync(bundledPath('samples', `${name}.csv`), `${Papa.unparse(rows, { newline: '\n' })}\n`);
}
