import { importing } from '../../../../test/support/importing.js';
import { recordId } from '../identity.js';

const { outcome } = importing();
const attempts = (lines, options) => outcome(lines.join('\n'), { kind: 'attempt', ...options });

test("ASSISTments: an attempt's rows are one attempt, however far apart", async () => {
  const filler = Array.from({ length: 12_000 }, (_, i) => `${1000 + i},8,p9,1,1.0,Adding`);
  const { records, skipped } = await attempts([
    'order_id,user_id,problem_id,correct,skill_id,skill_name',
    '30,7,p2,0,1.0,Adding',
    ...filler,
    '30,7,p2,0,2.0,Carrying',
    '4,7,p1,1,3.0,',
    '31,7,p3,1,1_2,Adding',
    '32,7,p4,1,,',
  ]);
  expect(records).toHaveLength(12_004);
  const own = records.filter(({ learner_id }) => learner_id === '7');
  expect(own.map(({ attempt_id, sequence, skills }) => [attempt_id, sequence, skills])).toEqual([
    ['4', 4, ['3']],
    ['30', 30, ['Adding', 'Carrying']],
    ['31', 31, ['Adding', 'Carrying']],
    ['32', 32, undefined],
  ]);
  expect(skipped).toEqual([expect.stringContaining('repeats an attempt')]);
});

describe('DataShop', () => {
  const header =
    'Row,Anon Student Id,Problem Name,Problem View,Step Name,First Transaction Time,First Attempt,KC (Single-KC),KC (Fine),KC (Coarse)';
  const steps = [
    's1,P1,1,x,2024-03-25 10:00:00,correct,all,a~~b,c',
    's1,P1,1,x,.,hint,all,,',
    's1,P1,2,x,,unknown,all,a,c',
  ];
  const table = (first) =>
    [header, ...steps.map((step, i) => `${first + i},${step}`)].map((line) => line.replaceAll(',', '\t'));

  test('a step is an attempt, and a hint is a wrong one', async () => {
    const { records, skipped, said } = await attempts(table(1));
    expect(records).toMatchObject([
      {
        exercise_id: 'P1 / x',
        skills: ['a', 'b'],
        correct: 1,
        attempted_at: Date.UTC(2024, 2, 25, 10),
        sequence: 1,
      },
      { correct: 0, sequence: 2 },
    ]);
    expect(skipped).toHaveLength(1);
    expect(said).toContain('"KC (Fine)"');
    expect((await attempts(table(1), { map: { skills: 'KC (Coarse)' } })).records[0].skills).toEqual(['c']);
  });

  test('steps stay apart, and keep their ids when the rows are numbered afresh', async () => {
    const ids = async (first) =>
      (await attempts(table(first))).records.map((record) => recordId('attempt', record));
    expect(new Set(await ids(1)).size).toBe(2);
    expect(await ids(50)).toEqual(await ids(1));
  });
});

describe('Moodle', () => {
  const grades = [
    'Last name;First name;Email address;Status;Started;Completed;Grade/3,00;Q. 1 /2,00;Q. 2 /1,00',
    'Okafor;Ada;ada@example.org;Finished;25 March 2024 9:30 AM;25 March 2024 10:00 AM;0,50;0,50;-',
    'Lund;Bo;;Finished;25 March 2024 9:30 AM;25 March 2024 10:00 AM;1,75;2,00;-0,25',
    'Roy;Cy;cy@example.org;In progress;25 March 2024 9:30 AM;-;-;-;-',
    'Overall average;;;;;;1,13;1,25;0,00',
  ];

  test('a marked question is an attempt, with its share of the marks', async () => {
    const { records, skipped } = await attempts(grades, {
      name: 'K1-Hitches-grades (2).csv',
      set: { course_id: 'K1' },
    });
    expect(records).toMatchObject([
      {
        learner_id: 'ada@example.org',
        exercise_id: 'K1-Hitches / Q1',
        correct: 0.25,
        course_id: 'K1',
        attempted_at: Date.UTC(2024, 2, 25, 10),
      },
      { learner_id: 'Bo Lund', conceal: 'ids', correct: 1 },
      { exercise_id: 'K1-Hitches / Q2', correct: 0 },
    ]);
    expect(skipped).toEqual([
      'it is an answer with no grade',
      'the quiz was not finished',
      'it is a row of averages',
    ]);
  });

  test('a regraded answer keeps its id', async () => {
    const first = async (lines) => (await attempts(lines, { quiz: 'Hitches' })).records[0];
    const [before, after] = [
      await first(grades),
      await first(grades.map((line) => line.replaceAll('0,50', '1,00'))),
    ];
    expect([before.correct, after.correct, after.exercise_id]).toEqual([0.25, 0.5, 'Hitches / Q1']);
    expect(recordId('attempt', after)).toBe(recordId('attempt', before));
  });
});
