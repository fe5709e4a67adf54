import { BadRecord } from '@coursepulse/core';
import { CLASSES, DIMENSIONS, type Truth, URGENT_LEVEL } from '../names.js';

const SPELLINGS = new Map(Object.entries({ 0: 'no', false: 'no', n: 'no', 1: 'yes', true: 'yes', y: 'yes' }));

/** Reads a row's labels. An empty cell is no label, and a level also gives `urgency` if that is empty. */
export function truthOf(columns: Record<string, string | undefined>): Truth {
  const truth: Truth = {};
  for (const name of DIMENSIONS) {
    const cell = columns[name]?.toLowerCase().replace(/^(\d)\.0$/, '$1');
    if (!cell) continue;
    const classes: readonly string[] = CLASSES[name];
    const binary = classes.length === 2;
    const label = classes.indexOf((binary ? SPELLINGS.get(cell) : undefined) ?? cell);
    if (label < 0)
      throw new BadRecord(
        `${name} must be one of ${binary ? '0, 1, no, yes, false, true' : classes.join(', ')}`,
      );
    truth[name] = label;
  }
  if (truth.urgency_1_7 !== undefined) truth.urgency ??= Number(truth.urgency_1_7 + 1 >= URGENT_LEVEL);
  if (Object.keys(truth).length === 0) throw new BadRecord('it has no label');
  return truth;
}
