import { decodeHTMLStrict } from 'entities/decode';

const BLOCKS = new Set(
  'article blockquote body br dd div dl dt figure h1 h2 h3 h4 h5 h6 head hr html li ol p pre section table td th tr ul'.split(
    ' ',
  ),
);
const INLINE = new Set(
  'a abbr b big center cite code del em font i iframe img ins kbd link mark meta o:p s script small span strike strong style sub sup tbody thead title tt u'.split(
    ' ',
  ),
);
/** Tags that are markup even with no end tag. */
const UNCLOSED = new Set(['br', 'hr', 'li', 'p']);

/** An attribute must have a value, so `a<b and c>d` is no tag. */
const TAG = /<(\/?)([a-z][a-z0-9:]*)((?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*)\s*(\/?)>/gi;
const INVISIBLE = /<!--(?:(?!<!--)[^])*?-->|<!doctype html>|<(script|style)\b(?:(?!<\1\b)[^])*?<\/\1\s*>/gi;
const BREAK = '\uFDD0';

/**
 * Removes markup and decodes entities. Learners also write maths and code (`x<y`, `List<String>`, "the <div>
 * tag"), so only a known tag counts, and only if it is closed, has attributes or needs no end tag.
 */
export function htmlToText(html: string): string {
  return decodeHTMLStrict(html.includes('<') ? stripTags(html.replace(INVISIBLE, '')) : html);
}

function stripTags(html: string): string {
  const closed = new Set(
    [...html.matchAll(TAG)].filter(([, end]) => end).map(([, , name]) => name?.toLowerCase()),
  );
  const marked = html.replace(
    TAG,
    (tag, _end: string, anyCase: string, attributes: string, selfClosing: string) => {
      const name = anyCase.toLowerCase();
      const known = BLOCKS.has(name) || INLINE.has(name);
      if (!known || !(closed.has(name) || attributes || selfClosing || UNCLOSED.has(name))) return tag;
      return BLOCKS.has(name) ? BREAK : '';
    },
  );
  if (!marked.includes(BREAK)) return marked;
  return marked
    .split(BREAK)
    .map((block) => block.trim())
    .filter(Boolean)
    .join('\n');
}
