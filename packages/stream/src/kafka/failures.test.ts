import kafkajs from 'kafkajs';
import { Unavailable, UserError } from '@coursepulse/core';
import { explain } from './failures.js';

test.each([
  ['Closed connection', Unavailable],
  ['Connection error: read ECONNRESET', Unavailable],
  ['Request SaslAuthenticate(key: 36, version: 1) timed out', Unavailable],
  ['Authentication failed: Invalid username or password', UserError],
])('a login that ends with "%s" is told from a wrong password', (cause, kind) => {
  const error = new kafkajs.KafkaJSSASLAuthenticationError(`SASL PLAIN authentication failed: ${cause}`);
  expect(explain(error)).toBeInstanceOf(kind);
});
