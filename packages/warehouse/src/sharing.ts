import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { UserError } from '@coursepulse/core';
import { storePath } from './embedded.js';

const pointer = (folder: string): string => join(storePath(folder), 'served-at');

/** Tells other commands where the process that holds a folder serves it. */
export function announce(folder: string, urlWithToken: string): void {
  writeFileSync(pointer(folder), urlWithToken, { mode: 0o600 });
}

export function announcedUrl(folder: string): string | undefined {
  return existsSync(pointer(folder)) ? readFileSync(pointer(folder), 'utf8') : undefined;
}

/** Whoever has opened the folder knows that an announcement was left by a process that has ended. */
export function dropAnnouncement(folder: string): void {
  rmSync(pointer(folder), { force: true });
}

/** Waits to be the only writer. The lease ends with the returned function, or with this process. */
export async function takeLease(url: string): Promise<() => void> {
  const lease = request(new URL('/lease', url), { method: 'POST', agent: false }).end();
  try {
    const [response] = (await once(lease, 'response')) as [IncomingMessage];
    response.on('error', () => undefined).resume();
  } catch {
    throw new UserError('The `coursepulse serve` that holds this store does not answer.');
  }
  return () => void lease.on('error', () => undefined).destroy();
}
