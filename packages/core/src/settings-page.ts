import type { ZodMiniType } from 'zod/mini';
import { ABOUT, GROUPS } from './settings-schema.js';

const INTRODUCTION = `# Settings

Settings come from the environment, and from the YAML or JSON file that \`COURSEPULSE_CONFIG\` names. The environment wins, and an
empty value counts as unset. A wrong value, or an unknown name in the file, stops the command before it starts.

\`\`\`yaml
KAFKA_BROKERS: [kafka-1:9093, kafka-2:9093]
KAFKA_SASL_MECHANISM: scram-sha-512
KAFKA_SASL_USERNAME: coursepulse
KAFKA_SASL_PASSWORD_FILE: /run/secrets/kafka
CLICKHOUSE_URL: https://clickhouse:8443/coursepulse
\`\`\`

A setting marked † may hold a secret. It is never logged, and \`NAME_FILE\` reads it from a file. \`coursepulse doctor\` tries the settings out.
\`npm run reference\` writes this page from the schema that validates them.
`;

/** The text of docs/settings.md. */
export function settingsPage(): string {
  const sections = Object.entries(GROUPS).map(([title, settings]) => {
    const rows = Object.entries<ZodMiniType>(settings).map(([name, type]) => {
      const { meaning, otherwise, secret } = ABOUT.get(type)!;
      const value = type.parse(undefined) as string | number | undefined;
      return `| \`${name}\`${secret ? ' †' : ''} | ${otherwise ?? (value ? `\`${value}\`` : 'none')} | ${meaning} |\n`;
    });
    return `\n## ${title}\n\n| setting | default | meaning |\n|---|---|---|\n${rows.join('')}`;
  });
  return INTRODUCTION + sections.join('');
}
