import type { Warehouse } from './warehouse.js';

export interface CatalogueEntry {
  org_id: string;
  course_id: string;
  title: string;
  discipline: string;
  aliases: string[];
}

/** Replaces the whole catalogue at once. */
export function setCatalogue(warehouse: Warehouse, courses: readonly CatalogueEntry[]): Promise<void> {
  return warehouse.insert('course_catalogues', ['courses'], [[courses]]);
}

export function setWeights(warehouse: Warehouse, weights: Record<string, number>): Promise<void> {
  return warehouse.insert('weight_sets', ['weights'], [[weights]]);
}
