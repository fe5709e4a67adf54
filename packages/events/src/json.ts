import { parse } from 'lossless-json';
import { BadRecord } from '@coursepulse/core';

/** Keeps every number as its digits, because `JSON.parse` would round a tweet id. */
export function parseJson(text: string): unknown {
  try {
    return parse(text, null, (digits) => digits);
  } catch (error) {
    if (error instanceof RangeError) throw new BadRecord('JSON is nested too deeply');
    // The parser's own message quotes the input.
    const position = /position (\d+)$/.exec((error as Error).message)?.[1];
    throw new BadRecord(`not valid JSON${position ? ` at character ${position}` : ''}`);
  }
}
