import * as fc from 'fast-check';
import { WINDOW, windowsOf } from './tokenise.js';
import { FIRST_WORD, wordEncoder } from './words.js';

test('windows fit the limit, and together hold every token once, in order', async () => {
  await fc.assert(
    fc.property(fc.nat(2_000), (count) => {
      const words = Array.from({ length: count }, (_, i) => i);
      const windows = windowsOf([-1, ...words, -2]);
      expect(windows.flatMap((ids) => ids.slice(1, -1))).toEqual(words);
      for (const ids of windows) expect([ids[0], ids.at(-1), ids.length <= WINDOW]).toEqual([-1, -2, true]);
    }),
  );
});

test('the word view corrects spelling and drops stop words only when asked', () => {
  const vocabulary = ['the', 'lecture', 'quiz', 'quit', "wasn't"];
  const read = (options) =>
    wordEncoder({ vocabulary, stopWords: [], spelling: false, ...options })(
      'The lectrue, quix and QUIZ wasn’t',
    )
      .slice(1, -1)
      .map((id) => vocabulary[id - FIRST_WORD] ?? '?')
      .join(' ');
  expect(read({})).toBe("the ? ? ? quiz wasn't");
  expect(read({ spelling: true })).toBe("the lecture quiz ? quiz wasn't");
  expect(read({ stopWords: ['the', 'and'] })).toBe("? ? quiz wasn't");
});
