import { cascade } from './cascade.js';
import { Classifier } from './classifier.js';

const scores = (a, b) => ({ a: Float64Array.from(a), b: Float64Array.from(b) });

test('the teacher is asked only about doubtful texts, and changes only the doubtful outputs', async () => {
  const [sure, unsure] = [
    [0.9, 0.1],
    [0.6, 0.4],
  ];
  const gates = ['a', 'b'].map((name) => ({ name, margin: 0.5, weights: [1, 1] }));
  const asked = [];
  const results = await cascade([scores(sure, sure), scores(sure, unsure)], gates, async (doubtful) => {
    asked.push(...doubtful);
    return doubtful.map(() => scores([0.1, 0.9], [0.1, 0.9]));
  });
  expect(asked).toEqual([1]);
  expect(results[0]).toEqual(scores(sure, sure));
  expect([...results[1].a]).toEqual(sure);
  // 0.6 × 0.1 against 0.4 × 0.9.
  expect([...results[1].b]).toEqual([expect.closeTo(1 / 7, 6), expect.closeTo(6 / 7, 6)]);
});

test("the bundled student settles plain sentences, and an output's scores do not depend on which others are wanted", async () => {
  const classifier = Classifier.bundled(1);
  const plain = ['Great course!', 'The quizzes were graded unfairly.'];
  const words = 'the teacher quiz but forum not slides fine I video certificate maybe hard'.split(' ');
  const muddled = words.map((_, i) =>
    words
      .map((_, j) => words[(i + j * (i + 1)) % words.length])
      .slice(0, 6)
      .join(' '),
  );
  const texts = [...plain, ...muddled].map((text) => ({ text, language: 'en' }));
  const score = classifier.score.bind(classifier);
  const asked = [];
  classifier.score = (some) => (asked.push(...some), score(some));
  try {
    const both = await classifier.readSentences(texts, ['topic', 'sentiment']);
    expect(asked.length).toBeGreaterThan(0);
    expect(asked.filter((text) => plain.includes(text))).toEqual([]);
    for (const name of ['topic', 'sentiment'])
      expect(await classifier.readSentences(texts, [name])).toEqual(
        both.map((each) => ({ [name]: each[name] })),
      );
  } finally {
    await classifier.close();
  }
});
