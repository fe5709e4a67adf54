import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { ConnectionOptions } from 'node:tls';
import type { SASLOptions } from 'kafkajs';
import { fileOf, type Settings, UserError } from '@coursepulse/core';

type PemSetting = 'KAFKA_TLS_CA_FILE' | 'KAFKA_TLS_CERT_FILE' | 'KAFKA_TLS_KEY_FILE';

/** Node passes over a file of authorities that it cannot parse, and fails on a bad key only when it connects. */
function readPem(settings: Settings, name: PemSetting): string | undefined {
  const path = settings[name];
  if (!path) return undefined;
  const pem = fileOf(name, path);
  const isKey = name === 'KAFKA_TLS_KEY_FILE';
  try {
    if (isKey) createPrivateKey({ key: pem, passphrase: '' });
    else new X509Certificate(pem);
  } catch {
    throw new UserError(`The file in ${name} holds no ${isKey ? 'unencrypted PEM key' : 'PEM certificate'}.`);
  }
  return pem;
}

export function tlsOf(settings: Settings): ConnectionOptions | undefined {
  if (settings.KAFKA_TLS !== 'on') return undefined;
  const ca = readPem(settings, 'KAFKA_TLS_CA_FILE');
  const cert = readPem(settings, 'KAFKA_TLS_CERT_FILE');
  const key = readPem(settings, 'KAFKA_TLS_KEY_FILE');
  if (cert && key && !new X509Certificate(cert).checkPrivateKey(createPrivateKey(key)))
    throw new UserError('KAFKA_TLS_KEY_FILE is not the key of the certificate in KAFKA_TLS_CERT_FILE.');
  // Stated, so that NODE_TLS_REJECT_UNAUTHORIZED cannot switch it off.
  return { ca, cert, key, rejectUnauthorized: true };
}

export function saslOf(settings: Settings): SASLOptions | undefined {
  const {
    KAFKA_SASL_MECHANISM: mechanism,
    KAFKA_SASL_USERNAME: username,
    KAFKA_SASL_PASSWORD: password,
  } = settings;
  return mechanism && ({ mechanism, username, password } as SASLOptions);
}
