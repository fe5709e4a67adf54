import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import process from 'node:process';
import { tsImport } from 'tsx/esm/api';

export default async function makeEmptyStore() {
  const { migrate, Warehouse } = await tsImport('@coursepulse/warehouse', import.meta.url);
  const folder = (process.env.EMPTY_STORE = mkdtempSync(join(tmpdir(), 'coursepulse-empty-')));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  const warehouse = await Warehouse.open({ folder });
  await migrate(warehouse).finally(() => warehouse.close());
}
