import * as fc from 'fast-check';
import { scratch } from '../../../test/support/scratch.js';
import { SIGNALS } from './features.js';
import { fitFeatures } from './fit-features.js';
import { readLexicons } from './lexicon-file.js';
import { tag } from './tagging.js';
import { viewOf } from './view.js';

const { file } = scratch();
const SETTINGS = { view: 'default', ngrams: '1', knowledgebase: 'none', signals: true };
const fit = async (texts, settings, lexicon) =>
  fitFeatures(await tag(texts), { ...SETTINGS, ...settings }, lexicon);
const termsOf = async (text, settings, lexicon) =>
  (await fit([text], settings, lexicon)).termsOf(viewOf(text));

test.each([
  ["It isn’t bad, I can't stop; dont go", 'it is not bad , i can not stop ; do not go'],
  ['OMGGG sooo goooood, I loooove it', 'wow so good , i love it'],
  ['RT @ann: thx @bob #OnlineClass https://t.co/x', 'thanks at_user online class'],
  ['fun :) but 😭 at 10:30', 'fun 😃 but 😭 at 10 30'],
  ['`fail()` in Python, or Machine Learning', 'code in mathematics , or mathematics'],
  ['constructor __proto__ toString', 'constructor proto tostring'],
])('the view of %j', (text, tokens) => expect(viewOf(text).tokens.join(' ')).toBe(tokens));

test("the default keeps negation and emoji, and the paper's view drops them", async () => {
  const text = "The quizzes weren't helpful, @ann 😠";
  expect(await termsOf(text)).toEqual(['the', 'quiz', 'be', 'not', '~helpful', ',', 'at_user', '😠']);
  expect(await termsOf('The quizzes were helpful, @ann 😠 42', { view: 'paper' })).toEqual([
    'quiz',
    'helpful',
  ]);
});

test.each([
  ['2', ['a b', 'b c']],
  ['3', ['a b c']],
  ['1-3', ['a', 'a b', 'a b c', 'b', 'b c', 'c']],
])('n-grams %s', async (ngrams, terms) => expect(await termsOf('a b c', { ngrams })).toEqual(terms));

test('signals count each kind by its side', async () => {
  const text = 'Not good and quite boring :( 😍 #awful';
  const counts = (await fit([text])).signalsOf(viewOf(text));
  expect(
    Object.fromEntries(SIGNALS.map((name, i) => [name, counts[i]]).filter(([, count]) => count)),
  ).toEqual({
    'negative emoticons': 1,
    'positive emoji': 1,
    'negative hashtags': 1,
    'negative keywords': 3,
    'negative special keyword': 1,
    negations: 1,
  });
});

test('each knowledgebase adds words to the vocabulary', async () => {
  const text = 'The boring teacher was tedious and zorby';
  const lexicon = new Map([['zorby', 1]]);
  expect(await termsOf(text, { knowledgebase: 'words' }, lexicon)).toEqual(['boring']);
  expect(await termsOf(text, { knowledgebase: 'wordnet' }, lexicon)).toEqual(['boring', 'tedious']);
  expect(await termsOf(text, { knowledgebase: 'lexicon' }, lexicon)).toEqual(['boring', 'tedious', 'zorby']);
  const polarities = new Map((await fit(['It is happy'], { knowledgebase: 'wordnet' })).spec.polarities);
  expect([polarities.get('felicitous'), polarities.get('unhappy')]).toEqual([1, -1]);
});

test('any text gives a row of distinct features with positive values', async () => {
  const features = await fit(['not good at all :)', 'good 😍 #good'], { ngrams: '1-3' });
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('not', 'good', ':)', '😍', '#good', '`', '$'),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const { indices, values } = features.rowOf(viewOf(pieces.join(' ')));
      expect(new Set(indices).size).toBe(values.length);
      expect(indices.every((index, j) => index < features.size && values[j] > 0)).toBe(true);
    }),
  );
});

test.each([
  [
    {
      'swn.txt': '# POS\tID\n\na\t001\t0.5\t0\tneat#1 tidy#2\t"a gloss\na\t002\t0.125\t0.75\tdull#1\tgloss\n',
    },
  ],
  [
    {
      'flat.tsv':
        'term\tvalence\tscore\nneat\tpositive\t0.5\ntidy\tpositive\t1\ndull\tpositive\t0.1\ndull\tnegative\t-0.5\n',
    },
  ],
  [{ 'scores.csv': '\uFEFFNeat;2\r\ntidy;1\r\ndull;-3\r\n' }],
  [{ 'positive-words.txt': '; A comment\n\nneat\ntidy\n', 'negative-words.txt': 'dull' }],
])('reads the lexicon %j', (files) => {
  const paths = Object.entries(files).map(([name, content]) => file(content, name));
  expect(Object.fromEntries(readLexicons(paths))).toEqual({ neat: 1, tidy: 1, dull: -1 });
});

test('refuses a lexicon whose polarity is unknown', () => {
  expect(() => readLexicons([file('neat\ndull\n', 'words.txt')])).toThrow(
    'needs "positive" or "negative" in its file name',
  );
  expect(() => readLexicons([file('neat,1\ndull,maybe\n')])).toThrow('entry 2 has no score');
});
