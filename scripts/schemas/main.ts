import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { bundledPath } from '@coursepulse/core';
import { checksums, faults, SUMS } from './compatibility.js';
import { generate } from './generate.js';

const files = generate(bundledPath());
const found = faults(bundledPath(), files);
if (found.length > 0) {
  console.error(
    `${found.join('\n')}\nNothing was written. A record may only gain fields that have defaults.`,
  );
  process.exit(1);
}
for (const [name, content] of files) {
  const filepath = bundledPath(name);
  // Formatted before its checksum is taken, because it can never be afterwards.
  const options = { ...(await resolveConfig(filepath)), filepath };
  writeFileSync(filepath, name.endsWith('.avsc') ? await format(content, options) : content);
}
writeFileSync(bundledPath(SUMS), checksums(bundledPath()));
