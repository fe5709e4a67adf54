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

export async function until(condition, what = condition.toString()) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 1200) throw new Error(`Gave up waiting for ${what}`);
    await setTimeout(100);
  }
}
