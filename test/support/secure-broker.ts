import getPort from 'get-port';
import { startBroker } from '../../infra/kafka/broker.js';
import { certificate } from './certificates.js';

const HOST = '127.0.0.1';
const MODULE = 'org.apache.kafka.common.security';

export const passwordOf = (user) => `${user}-s3cret=`;

/**
 * A broker with the authorizer on, and three listeners: a plain one, on which everyone is a superuser; SASL over TLS,
 * for `users` by PLAIN and for `scram` by either SCRAM; and mutual TLS.
 */
export async function startSecureBroker(path, users) {
  const authority = certificate(path, 'authority');
  const [sasl, mutual] = [await getPort({ host: HOST }), await getPort({ host: HOST })];
  const logins = users.map((user) => `user_${user}="${passwordOf(user)}"`).join(' ');
  const broker = await startBroker(path('broker'), undefined, (port, controllerPort) => {
    const listeners = `PLAINTEXT://${HOST}:${port},SASL_SSL://${HOST}:${sasl},SSL://${HOST}:${mutual}`;
    return {
      listeners: `${listeners},CONTROLLER://${HOST}:${controllerPort}`,
      'advertised.listeners': listeners,
      'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL,CONTROLLER:PLAINTEXT',
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': certificate(path, 'broker', authority, `IP:${HOST}`).both,
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': authority.cert,
      'listener.name.ssl.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
      'listener.name.sasl_ssl.plain.sasl.jaas.config': `${MODULE}.plain.PlainLoginModule required ${logins};`,
      'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': `${MODULE}.scram.ScramLoginModule required;`,
      'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': `${MODULE}.scram.ScramLoginModule required;`,
      'log.retention.check.interval.ms': 500,
      'log.initial.task.delay.ms': 0,
    };
  });
  return { ...broker, authority, sasl: `${HOST}:${sasl}`, mutual: `${HOST}:${mutual}` };
}
