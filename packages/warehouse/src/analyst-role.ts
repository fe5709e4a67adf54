import { PUBLIC_VIEWS } from './dictionary/index.js';
import type { Warehouse } from './warehouse.js';

export const ANALYST_ROLE = 'coursepulse_analyst';

/**
 * Creates a role that can read the documented views and nothing else. Each view then reads its tables with the rights
 * of the user who ran this. A migration that replaces a view undoes that, so it is run again after each.
 */
export async function grantAnalystRole(warehouse: Warehouse): Promise<void> {
  await warehouse.command(`CREATE ROLE IF NOT EXISTS ${ANALYST_ROLE} SETTINGS readonly = 2`);
  for (const view of PUBLIC_VIEWS) {
    await warehouse.command(`ALTER TABLE ${view} MODIFY DEFINER = CURRENT_USER SQL SECURITY DEFINER`);
    await warehouse.command(`GRANT SELECT ON ${view} TO ${ANALYST_ROLE}`);
  }
}
