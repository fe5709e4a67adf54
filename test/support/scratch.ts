import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

/** A folder that is removed after the test file. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'coursepulse-test-'));
  let count = 0;
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name = `item-${++count}`) => join(folder, name);
  return {
    folder,
    path,
    file(content, name = `file-${++count}.csv`) {
      writeFileSync(path(name), content);
      return path(name);
    },
  };
}

/** A slow condition, such as a query, is checked less often, so that it leaves the cores to what it waits for. */
export async function until(condition, what = condition.toString()) {
  for (let waited = 0; ;) {
    const began = performance.now();
    if (await condition()) return;
    if (waited > 120_000) throw new Error(`Gave up waiting for ${what}`);
    const pause = Math.min(100 + 2 * (performance.now() - began), 500);
    await setTimeout(pause);
    waited += pause;
  }
}
