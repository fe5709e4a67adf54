import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { register } from 'prom-client';
import { log, type Settings, UserError } from '@coursepulse/core';
import type { Monitor } from './monitor.js';

/** Serves `/metrics`, `/livez` and `/readyz`, if the settings give a port. */
export async function serveProbes(
  monitor: Monitor,
  settings: Settings,
  draining: AbortSignal,
): Promise<{ close(): Promise<void> } | undefined> {
  const { COURSEPULSE_METRICS_PORT: port, COURSEPULSE_METRICS_HOST: host } = settings;
  if (port === undefined) return undefined;

  async function answer(path?: string): Promise<[status: number, text: string]> {
    if (path === '/metrics') return [200, await register.metrics()];
    if (path === '/livez')
      return monitor.secondsSinceMoved < settings.COURSEPULSE_STALL_SECONDS
        ? [200, 'live\n']
        : [503, 'stalled\n'];
    if (path !== '/readyz') return [404, 'Try /metrics, /livez or /readyz.\n'];
    if (draining.aborted) return [503, 'draining\n'];
    return monitor.joined ? [200, 'ready\n'] : [503, 'not in its group\n'];
  }

  const server = createServer(({ url }, response) => {
    void answer(url?.split('?')[0]).then(
      ([status, text]) => response.writeHead(status, { 'content-type': register.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(
      `Cannot listen on port ${port} of ${host}: ${(error as NodeJS.ErrnoException).code}. ` +
        'Give each worker on a machine its own COURSEPULSE_METRICS_PORT, or 0.',
    );
  }
  log.info({ host, port: (server.address() as AddressInfo).port }, 'Serving metrics and probes.');
  return {
    async close(): Promise<void> {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
