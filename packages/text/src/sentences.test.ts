import * as fc from 'fast-check';
import { splitSentences } from './sentences.js';

test.each([
  'Dr. Rao is great.| Prof. Lee is too!',
  'It was hard.|The quiz was worse.',
  'We used Node.js 3.5 and pd.DataFrame on example.org.| Fine.',
  'Tools, e.g. Excel, help.| Maths, stats, etc. are needed.| Bring pens etc.| Then start.',
  'Thanks to Robert J. Smith.| I learned R.| Good.',
  'Well... it was fine...| Then it ended.',
  'Pros:\n|1. Short videos\n|2. Good labs',
  'This line was\nwrapped by a mail program.',
  'He said "Go on."| So I did?!| great. :)| Loved it! 🎉🎉| Bye',
  '很好。|谢谢！',
  '... !!',
])('splits %j', (marked) => {
  const sentences = splitSentences(marked.replaceAll('|', ''));
  expect(sentences.map(({ text }) => text)).toEqual(marked.split('|').map((text) => text.trim()));
});

test('spans count code points, are in order, and cover all that is not white space', async () => {
  const piece = fc.constantFrom('Dr.', '. ', '!', '\n', ' ', 'Word', 'a', '😀', '"', '1', '。', ':)', '𝒳');
  await fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: piece, maxLength: 60, size: 'max' }), fc.string({ unit: 'grapheme' })),
      (text) => {
        const spans = splitSentences(text);
        for (const { start, end, text: sentence } of spans)
          expect([...text].slice(start, end).join('')).toBe(sentence);
        expect(
          spans
            .map((span) => span.text)
            .join('')
            .replace(/\s/g, ''),
        ).toBe(text.replace(/\s/g, ''));
      },
    ),
  );
});

test('the thousandth sentence takes the rest', () => {
  const spans = splitSentences('Go on. '.repeat(1500).trim());
  expect(spans).toHaveLength(1000);
  expect(spans.at(-1).end).toBe(7 * 1500 - 1);
});
