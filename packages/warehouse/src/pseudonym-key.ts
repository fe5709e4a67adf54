import { randomBytes } from 'node:crypto';
import { UserError } from '@coursepulse/core';
import { digest } from '@coursepulse/events';
import type { Warehouse } from './warehouse.js';

interface KeyRow {
  key: string;
  fingerprint: string;
}

function fingerprintOf(key: string): string {
  return digest('pseudonym key', key);
}

/**
 * The key behind this data's pseudonyms. The first call settles it: a random key that is stored with the data,
 * or the user's own, of which only a fingerprint is stored. Another key would split every learner in two.
 */
export async function pseudonymKey(warehouse: Warehouse, ownKey?: string): Promise<string> {
  const [row] = await warehouse.query<KeyRow>(
    'SELECT key, fingerprint FROM pseudonym_keys ORDER BY created_at, fingerprint LIMIT 1',
  );
  if (!row) {
    const key = ownKey ?? randomBytes(32).toString('hex');
    await warehouse.insert(
      'pseudonym_keys',
      ['key', 'fingerprint'],
      [[ownKey ? '' : key, fingerprintOf(key)]],
    );
    // Another process may have been first.
    return pseudonymKey(warehouse, ownKey);
  }
  const key = ownKey ?? row.key;
  if (fingerprintOf(key) === row.fingerprint) return key;
  throw new UserError(
    ownKey
      ? 'COURSEPULSE_PSEUDONYM_KEY is not the key that this data was written with.'
      : 'This data was written with a key from COURSEPULSE_PSEUDONYM_KEY. Set it to that key.',
  );
}
