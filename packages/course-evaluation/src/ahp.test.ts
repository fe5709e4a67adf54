import * as fc from 'fast-check';
import { weigh } from './ahp.js';
import { parseJudgements } from './judgements.js';

const judgements = (...lines) => {
  const names = lines.map((_, i) => 'abcd'[i]);
  return parseJudgements(
    lines.map((line, i) => ({
      criterion: names[i],
      cells: Object.fromEntries(line.split('|').map((cell, j) => [names[j], cell])),
    })),
  );
};

test("the weights are NumPy's principal eigenvector", () => {
  expect(weigh(judgements('1|3|5', '1/3|1|2', '1/5|1/2|1'))).toEqual({
    weights: {
      a: expect.closeTo(0.64832901, 7),
      b: expect.closeTo(0.22965079, 7),
      c: expect.closeTo(0.12202019, 7),
    },
    eigenvalue: expect.closeTo(3.00369459806364, 10),
    consistencyRatio: expect.closeTo(0.00318499833, 10),
  });
});

test('consistent judgements give back the weights that made them', async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 2, maxLength: 15 }), (sizes) => {
      const { weights } = weigh({
        criteria: sizes.map((_, i) => `c${i}`),
        matrix: sizes.map((a) => sizes.map((b) => a / b)),
      });
      const total = sizes.reduce((a, b) => a + b);
      expect(Object.values(weights)).toEqual(sizes.map((size) => expect.closeTo(size / total, 10)));
    }),
  );
});

test('half a matrix, decimals and decimal commas mean the same', () => {
  const full = judgements('1|3|5', '1/3|1|2', '1/5|1/2|1');
  expect([judgements('|3|5', '||2', '||'), judgements('1|3|5', '0.33|1|2', '0,2|0,5|1')]).toEqual([
    full,
    full,
  ]);
});

test('contradictions are refused, with the worst pair', () => {
  expect(() => weigh(judgements('1|2|4|1/8', '|1|2|4', '||1|2', '|||1'))).toThrow(
    /ratio is 1\.013.* a against d, which is 1\/8 where the others imply 8\./,
  );
});

test.each([
  [['1|3', '3|1'], 'a against b must be the reciprocal of b against a'],
  [['1|', '|1'], 'a against b is missing'],
  [['1|03-Jan', '|1'], 'If a spreadsheet made it a date'],
  [['1|12', '|1'], 'from 1/9 to 9'],
  [['2|1', '|1'], 'a against a must be 1'],
])('%j is refused', (lines, message) => expect(() => judgements(...lines)).toThrow(message));
