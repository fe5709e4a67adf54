import { FORUM_VIEWS } from './forum-views.js';
import { RECORD_VIEWS } from './record-views.js';
import { SUMMARY_VIEWS } from './summary-views.js';

export interface View {
  /** Completes "One row for each". */
  row: string;
  columns?: Record<string, string | undefined>;
}

/** The documented views. They are all that `export`, the SQL of `serve` and the analyst role can read. */
export const VIEWS: Record<string, View> = { ...RECORD_VIEWS, ...FORUM_VIEWS, ...SUMMARY_VIEWS };
