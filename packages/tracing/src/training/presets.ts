import type { Policy } from '../recommender.js';

export const PRESETS = ['default', 'classic', 'elo'] as const;
export type Preset = (typeof PRESETS)[number];

export const DEFAULT_POLICY: Policy = { similarity: 0.9, ownShare: 0.8, band: [0.6, 0.8], count: 5 };
