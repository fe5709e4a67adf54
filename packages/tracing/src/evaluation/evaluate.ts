import { mean, range } from 'd3-array';
import { calibration, type Calibration, compare, logLoss, roc } from '@coursepulse/training';
import { type Answer, UNSEEN } from '../catalogue.js';
import { COLD_START, TracingModel } from '../model.js';
import type { Recommender } from '../recommender.js';
import type { History } from '../training/histories.js';
import { Bkt } from './bkt.js';
import { firstCredits, UserCf } from './user-cf.js';

/** A prediction, and the credit that followed. */
type Trial = [predicted: number, correct: number];

export interface AnswerScores {
  model: string;
  /** Null unless there are both right and wrong answers. Half credit or more counts as right. */
  auc: number | null;
  log_loss: number;
  calibration: Calibration;
}

export interface RecommendationScores {
  method: string;
  auc: number | null;
  /** Of the claim that an exercise will be solved, which is a predicted success from the band's floor up. */
  precision: number;
  recall: number;
  f1: number;
  in_band: number;
  solved_in_band: number | null;
}

export interface Evaluation {
  attempts: number;
  learners: number;
  answers: AnswerScores[];
  /** Exercises that learners first tried in the second half of their history. */
  later_exercises: number;
  recommendations: RecommendationScores[];
}

const FOLDS = 5;
const MIN_HISTORY = 10;
const isRight = (credit: number): boolean => credit >= 0.5;

function aucOf(trials: readonly Trial[]): number | null {
  const rows = trials.map(([score, credit]) => ({ score, positive: isRight(credit) }));
  return new Set(rows.map(({ positive }) => positive)).size === 2 ? roc(rows).auc : null;
}

function answerScores(model: string, trials: readonly Trial[]): AnswerScores {
  return {
    model,
    auc: aucOf(trials),
    log_loss: mean(trials, ([predicted, credit]) => logLoss(predicted, credit))!,
    calibration: calibration(trials.map(([confidence, correct]) => ({ confidence, correct }))),
  };
}

function recommendationScores(
  method: string,
  trials: readonly Trial[],
  [low, high]: [number, number],
): RecommendationScores {
  const { classes } = compare(
    trials.map(([, credit]) => String(isRight(credit))),
    trials.map(([predicted]) => String(predicted >= low)),
  );
  const { precision = 0, recall = 0, f1 = 0 } = classes.find(({ label }) => label === 'true') ?? {};
  const band = trials.filter(([predicted]) => predicted >= low && predicted <= high);
  return {
    method,
    auc: aucOf(trials),
    precision,
    recall,
    f1,
    in_band: band.length,
    solved_in_band: mean(band, ([, credit]) => credit) ?? null,
  };
}

/** Each method's predictions, from the first half of a history, for the known exercises that are new in the second. */
async function laterTrials(
  model: TracingModel,
  recommender: Recommender,
  answers: Answer[],
  userCf: UserCf,
): Promise<Record<string, Trial[]>> {
  const past = answers.slice(0, answers.length >> 1);
  const tried = new Set(firstCredits(past).keys());
  const later = answers
    .slice(past.length)
    .filter(({ exercise_id: id }) => model.catalogue.exercises.has(id) && !tried.has(id) && tried.add(id))
    .map((answer) => ({ ...answer, question: model.catalogue.question(answer) }))
    .filter(({ question }) => question.skills.every(({ axis }) => axis !== UNSEEN));
  const [traced] = await model.trace([{ state: model.start(), answers: past }]);
  const withShare = (ownShare?: number): Trial[] => {
    const standing = recommender.standing(traced!.knowledge, ownShare);
    return later.map(({ question, correct }) => [recommender.success(standing, question), correct]);
  };
  const byUsers = userCf.predictor(past);
  return {
    'DKT-CF': withShare(),
    DKT: withShare(1),
    'KS-CF': withShare(0),
    UserCF: later.map(({ exercise_id, correct }) => [byUsers(exercise_id), correct]),
  };
}

/** BKT and UserCF learn from `reference`. Without it they are cross-validated over the learners. */
export async function evaluateTracing(
  model: TracingModel,
  histories: readonly History[],
  reference?: readonly History[],
): Promise<Evaluation> {
  const [next, later] = [new Map<string, Trial[]>(), new Map<string, Trial[]>()];
  const add = (to: typeof next, name: string, trials: Trial[]): void => {
    if (!to.has(name)) to.set(name, []);
    for (const trial of trials) to.get(name)!.push(trial);
  };
  const models = new Map([[model.version, model]]);
  if (model.network) models.set('Elo', new TracingModel('', model.catalogue));
  if (model !== COLD_START) models.set('cold start', COLD_START);

  const folds = reference ? 1 : FOLDS;
  for (const fold of range(folds)) {
    const others = reference ?? histories.filter((_, i) => i % folds !== fold);
    const [bkt, userCf] = [new Bkt(others), new UserCf(others)];
    for (const { answers } of histories.filter((_, i) => i % folds === fold)) {
      const paired = (predictions: number[]): Trial[] =>
        predictions.map((predicted, i) => [predicted, answers[i]!.correct]);
      for (const [name, each] of models) {
        const [traced] = await each.trace([{ state: each.start(), answers }]);
        add(next, name, paired(traced!.estimates.map(({ predicted }) => predicted)));
      }
      add(next, 'BKT', paired(bkt.predict(answers)));
      if (!model.recommender || answers.length < MIN_HISTORY) continue;
      for (const [method, trials] of Object.entries(
        await laterTrials(model, model.recommender, answers, userCf),
      ))
        add(later, method, trials);
    }
  }
  return {
    attempts: next.get('BKT')!.length,
    learners: histories.length,
    answers: [...next].map(([name, trials]) => answerScores(name, trials)),
    later_exercises: later.get('DKT')?.length ?? 0,
    recommendations: [...later]
      .filter(([, trials]) => trials.length > 0)
      .map(([method, trials]) => recommendationScores(method, trials, model.recommender!.policy.band)),
  };
}
