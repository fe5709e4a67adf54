import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import process from 'node:process';
import { fileURLToPath, URL } from 'node:url';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The tests have a cache of their own, so that they never touch the developer's checkpoints. */
export default function setUpTensorflow() {
  process.env.COURSEPULSE_CACHE = inRepository('.cache/coursepulse');
  if (existsSync(`${process.env.COURSEPULSE_CACHE}/tensorflow/ready`)) return;
  const command = [inRepository('apps/cli/bin/coursepulse.js'), 'trainer', 'setup', '--from', 'conda'];
  execFileSync(process.execPath, command, { stdio: 'inherit' });
}
