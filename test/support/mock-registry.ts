import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** The part of Confluent's schema registry API that the wire format needs. A `status` makes it answer only that. */
export async function mockRegistry() {
  const registry = { registered: [], status: 200 };
  const server = createServer(async (request, response) => {
    const { registered, status } = registry;
    if (status !== 200) return response.writeHead(status).end();
    if (request.url === '/subjects') return response.end('[]');
    if (request.method === 'POST') {
      const entry = { url: request.url, ...(await json(request)) };
      return response.end(JSON.stringify({ id: registered.push(entry) }));
    }
    const found = registered[Number(request.url.split('/').pop()) - 1];
    return response.writeHead(found ? 200 : 404).end(JSON.stringify(found ?? { error_code: 40403 }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return Object.assign(registry, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => (server.close(), server.closeAllConnections()),
  });
}
