import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** Chromium from `CHROMIUM`, or else from the path. */
export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
