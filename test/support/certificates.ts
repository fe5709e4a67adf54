import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

/** Makes a key and a certificate with OpenSSL: an authority's, or one that `authority` signs. */
export function certificate(path, name, authority, altName) {
  const [cert, key, both] = ['crt', 'key', 'pem'].map((ending) => path(`${name}.${ending}`));
  const args = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', '-subj', `/CN=${name}`];
  if (authority)
    args.push('-CA', authority.cert, '-CAkey', authority.key, '-addext', 'basicConstraints=CA:FALSE');
  if (altName) args.push('-addext', `subjectAltName=${altName}`);
  execFileSync('openssl', [...args, '-keyout', key, '-out', cert], { stdio: 'pipe' });
  writeFileSync(both, readFileSync(key, 'utf8') + readFileSync(cert, 'utf8'));
  return { cert, key, both };
}
