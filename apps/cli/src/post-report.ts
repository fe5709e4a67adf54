import { type ByDimension, entriesOf, PAPER_DIMENSIONS } from '@coursepulse/curation/names';
import { meanOf, type Referral, type Score } from '@coursepulse/curation/training';
import { figure, table } from './comparison-report.js';
import { plural } from './output.js';
import type { SettingResult } from './post-settings.js';

const MEASURES = ['precision', 'recall', 'macro_f1'] as const;

export function percent(share: number | null): string {
  return share === null ? 'undefined' : `${(100 * share).toFixed(1)}%`;
}

export function dimensionTable(scores: ByDimension<Score>): string[] {
  return table([
    ['dimension', 'precision', 'recall', 'macro-F1', 'calibration error', 'rows'],
    ...entriesOf(scores).map(([name, score]) => [
      name,
      ...MEASURES.map((measure) => figure(score[measure])),
      figure(score.calibration_error),
      score.rows,
    ]),
  ]);
}

export function referralTable(curve: readonly Referral[]): string[] {
  return table([
    ['refer below', 'of posts', 'of interventions', 'decision error', 'label error'],
    ...curve.map((point) => [
      point.threshold.toFixed(4),
      ...[point.referred, point.referred_of_interventions, point.decision_error, point.label_error].map(
        percent,
      ),
    ]),
  ]);
}

export function settingTable({ setting, folds, rows, models }: SettingResult): string[] {
  return table([
    [
      `${setting}: ${plural(folds, 'fold')}, ${plural(rows, 'post')}`,
      'precision',
      'recall',
      'macro-F1',
      ...PAPER_DIMENSIONS,
    ],
    ...Object.entries(models).map(([name, scores]) => [
      name,
      ...MEASURES.map((measure) => figure(meanOf(scores, measure))),
      ...PAPER_DIMENSIONS.map((dimension) => (scores[dimension] ? figure(scores[dimension].macro_f1) : '')),
    ]),
  ]);
}
