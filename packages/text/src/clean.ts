import { htmlToText } from './html.js';
import { maskContacts } from './mask.js';

/** Controls other than tab and line feed, soft hyphens and zero-width spaces. Joiners stay: emoji need them. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u00AD\u200B\u2060\uFEFF]/gu;
const LINE_BREAK = /\r\n?|[\v\f\u0085\u2028\u2029]/g;
const ODD_SPACE = /[^\P{Zs} ]/gu;

/** The text that is stored and labelled: the author's wording, less markup and contact details. */
export function cleanText(raw: string): string {
  const text = htmlToText(raw)
    .toWellFormed()
    .replace(LINE_BREAK, '\n')
    .replace(INVISIBLE, '')
    .replace(ODD_SPACE, ' ')
    .normalize('NFC');
  return maskContacts(text).trim();
}
