import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { UserError } from './errors.js';
import { ABOUT, SCHEMA, type Settings } from './settings-schema.js';

type Values = Record<string, string | undefined>;

const SECRETS = Object.entries(SCHEMA.shape)
  .filter(([, type]) => ABOUT.get(type)?.secret)
  .map(([name]) => name);
const NAMES = [...Object.keys(SCHEMA.shape), ...SECRETS.map((name) => `${name}_FILE`)];

/** Settings that are of no use apart. */
const TOGETHER: (keyof Settings)[][] = [
  ['KAFKA_SASL_MECHANISM', 'KAFKA_SASL_USERNAME', 'KAFKA_SASL_PASSWORD'],
  ['KAFKA_TLS_CERT_FILE', 'KAFKA_TLS_KEY_FILE'],
];

/** Reads the file that a setting names. */
export function fileOf(name: string, path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw new UserError(`The file in ${name} cannot be read: ${(error as NodeJS.ErrnoException).code}.`);
  }
}

function parseYaml(path: string): unknown {
  // Most runs have no file, and start sooner without the parser.
  const { parse } = createRequire(import.meta.url)('yaml') as typeof Yaml;
  const text = fileOf('COURSEPULSE_CONFIG', path);
  try {
    // Every value stays a string, so that a password such as 0123 is not read as a number.
    return parse(text, { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    const line = (error as Yaml.YAMLError).linePos?.[0].line;
    throw new UserError(
      `${path}${line ? `:${line}` : ''} is not valid YAML. Put a value with punctuation in single quotes.`,
    );
  }
}

function fromFile(path: string): Values {
  const content = parseYaml(path) ?? {};
  if (typeof content !== 'object' || Array.isArray(content))
    throw new UserError(`${path} must hold lines of the form NAME: value.`);
  return Object.fromEntries(
    Object.entries(content).map(([key, value]) => {
      const name = key.toUpperCase();
      if (!NAMES.includes(name))
        throw new UserError(`${path} has an unknown setting, ${/^\w*/.exec(key)![0]}. See docs/settings.md.`);
      const parts: unknown[] = [value ?? ''].flat();
      if (parts.some((part) => typeof part !== 'string'))
        throw new UserError(`${name} in ${path} must be a plain value.`);
      return [name, parts.join()];
    }),
  );
}

function given(source: Values): Values {
  const values = Object.fromEntries(Object.entries(source).filter(([, value]) => value));
  for (const name of SECRETS) {
    const path = values[`${name}_FILE`];
    if (path && values[name]) throw new UserError(`Set ${name} or ${name}_FILE, not both.`);
    if (path) values[name] = fileOf(`${name}_FILE`, path).replace(/\r?\n$/, '');
  }
  return values;
}

function withCredentials(
  address: string,
  { CLICKHOUSE_USER: user, CLICKHOUSE_PASSWORD: password }: Settings,
): string {
  if (!user && !password) return address;
  const url = new URL(address);
  url.username ||= encodeURIComponent(user ?? 'default');
  url.password ||= encodeURIComponent(password ?? '');
  return url.href;
}

/**
 * Reads the environment, over the file that `COURSEPULSE_CONFIG` names. An empty value counts as unset. Errors never
 * show a value: it may be a secret.
 */
export function readSettings(env = process.env): Settings {
  const file = env.COURSEPULSE_CONFIG ? fromFile(env.COURSEPULSE_CONFIG) : {};
  const { data: settings, error } = SCHEMA.safeParse({ ...given(file), ...given(env) });
  if (error)
    throw new UserError(error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join(' '));

  for (const names of TOGETHER) {
    const [set, unset] = [names.find((name) => settings[name]), names.filter((name) => !settings[name])];
    if (set && unset.length > 0) throw new UserError(`${set} needs ${unset.join(' and ')}.`);
  }
  const files = settings.KAFKA_TLS_CA_FILE ?? settings.KAFKA_TLS_CERT_FILE;
  if (files && settings.KAFKA_TLS === 'off') throw new UserError('KAFKA_TLS is off, but a TLS file is set.');
  // A password travels in the clear only if the user says so.
  settings.KAFKA_TLS ??= (files ?? settings.KAFKA_SASL_MECHANISM) ? 'on' : 'off';
  settings.CLICKHOUSE_URL &&= withCredentials(settings.CLICKHOUSE_URL, settings);
  return settings;
}
