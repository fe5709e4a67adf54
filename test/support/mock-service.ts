import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/**
 * An HTTP service on loopback that keeps what it was sent. `answer` gives `{ status, headers, body }`, or nothing to
 * leave the request hanging.
 */
export async function mockService(answer) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const request = {
      url: incoming.url,
      headers: incoming.headers,
      body: await json(incoming),
      at: Date.now(),
    };
    const reply = await answer(request, requests.push(request));
    if (reply) outgoing.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    requests,
    url: `http://127.0.0.1:${server.address().port}/v1`,
    close: () => (server.close(), server.closeAllConnections()),
  };
}

/** A chat completion whose message is `content`, or its JSON. */
export const completion = (content) => ({
  body: JSON.stringify({
    choices: [{ message: { content: typeof content === 'string' ? content : JSON.stringify(content) } }],
  }),
});

export const ANALYSIS = {
  question: 95,
  answer: 0,
  opinion: 5,
  confusion: 80,
  staff_needed: 10,
  sentiment: 'neutral',
  urgency: 6,
};
