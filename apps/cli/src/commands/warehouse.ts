import { shutdownSignal, untilAborted } from '@coursepulse/core';
import { serveHttp } from '@coursepulse/warehouse/http';
import { note, print } from '../output.js';
import { withWarehouse } from '../store.js';

export default async function warehouse({ data, port }: { data: string; port: number }): Promise<void> {
  const signal = shutdownSignal();
  await withWarehouse({ folder: data }, 'read', async () => {
    const server = await serveHttp(data, port);
    await print([`CLICKHOUSE_URL=${server.url}`]);
    note(`Serving ${data}, with no password: any program on this machine can use it. Ctrl+C stops it.`);
    await untilAborted(signal);
    await server.close();
  });
}
