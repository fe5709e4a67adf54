import { csvLine, HEADER, simulate } from '../bench/simulation.js';
import { jsonLines, ok, query, viewContents } from './support/cli.js';
import { scratch } from './support/scratch.js';

const { file, path } = scratch();
const env = {
  COURSEPULSE_CACHE: process.env.COURSEPULSE_CACHE,
  COURSEPULSE_PSEUDONYM_KEY: 'one key for every store',
};
const simulated = (learners, seed) => [...simulate({ learners, attempts: 60, skills: 5, seed })];
const asFile = (attempts) => file(HEADER + attempts.map(csvLine).join(''));
const [training, unseen] = [asFile(simulated(400, 1)), simulated(100, 2)];
const [whole, halves] = [path(), path()];

beforeAll(async () => {
  for (const data of [whole, halves]) await ok(['train', 'tracing', training, '--data', data], { env });
});

test('DKT predicts new learners better than Elo, the cold start and BKT, and is calibrated', async () => {
  const [{ answers }] = jsonLines(
    await ok(['evaluate', 'tracing', asFile(unseen), '--train', training, '--json', '--data', whole]),
  );
  const [dkt, ...others] = answers;
  expect(answers.map(({ model }) => model)).toEqual([
    expect.stringMatching(/^dkt-/),
    'Elo',
    'cold start',
    'BKT',
  ]);
  expect(dkt.auc).toBeGreaterThan(Math.max(...others.map(({ auc }) => auc)) + 0.01);
  expect(dkt.calibration.error).toBeLessThan(0.04);
});

test('training is repeatable, and a file run in two halves, the later first, gives the views of one run', async () => {
  await ok(['run', '--attempts', asFile(unseen), '--data', whole], { env });
  for (const half of [unseen.slice(3_050), unseen.slice(0, 3_050)])
    await ok(['run', '--attempts', asFile(half), '--data', halves], { env });
  const views = ['attempts', 'mastery', 'recommendations'];
  const contents = await viewContents({ folder: whole }, views);
  expect(await viewContents({ folder: halves }, views)).toEqual(contents);
  expect(contents.recommendations.length).toBeGreaterThan(300);
});

test('six right answers in a row raise mastery of that skill, for old learners and new', async () => {
  const streaks = ['learner-2-0', 'learner-2-1', 'learner-2-2', 'new'].flatMap((learner_id) =>
    [0, 1, 2, 3, 4, 5].map((i) => ({
      ...unseen[0],
      learner_id,
      exercise_id: `exercise-${i}`,
      skills: ['skill-0'],
      correct: 1,
      attempted_at: Date.UTC(2026, 5, 1, 9, i),
    })),
  );
  await ok(['run', '--attempts', asFile(streaks), '--data', whole], { env });
  const rises = await query(
    whole,
    `SELECT now.mastery > first.mastery AS rose, now.evidence - first.evidence AS more FROM mastery AS now
     JOIN mastery_as_of(moment = '2026-06-01 09:00:00') AS first USING (learner_id, skill) WHERE more > 0`,
  );
  expect(rises).toEqual(Array(4).fill({ rose: 1, more: 5 }));
});
