import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { UserError } from '@coursepulse/core';
import { CONCEALED, forget as forgetPeople } from '@coursepulse/pipeline';
import { suppressed } from '@coursepulse/warehouse';
import { isOnKafka, requireStore, withDeployment } from '../deployment.js';
import type { StoreOptions } from '../options.js';
import { note, plural, print } from '../output.js';
import { locate, withWarehouse } from '../store.js';

type Options = StoreOptions & { org?: string; file?: string; dryRun?: boolean; list?: boolean };

async function linesOf(path: string): Promise<string[]> {
  const content = await text(path === '-' ? process.stdin : createReadStream(path)).catch(
    (error: unknown) => {
      throw new UserError(`Cannot read ${path}: ${(error as NodeJS.ErrnoException).code}.`);
    },
  );
  if (/[\0\ufffd]/.test(content)) throw new UserError(`${path} is not UTF-8 text.`);
  return content.split(/[\r\n]/);
}

export default async function forget(named: string[], options: Options): Promise<void> {
  requireStore(options);
  if (options.list) {
    if (named.length > 0) throw new UserError('--list takes no people.');
    const subjects = await withWarehouse(locate(options), 'read', (warehouse) =>
      suppressed(warehouse, 'subjects'),
    );
    return print(subjects.map((subject) => CONCEALED + subject));
  }
  const given = [...named, ...(options.file ? await linesOf(options.file) : [])];
  const people = [...new Set(given.map((person) => person.trim()).filter(Boolean))];
  if (people.length === 0) throw new UserError('Name a learner or an author, or a file of them with --file.');

  const { records, letters, redrafted, elsewhere, unknown } = await withDeployment(options, (deployment) =>
    forgetPeople(deployment, people, options),
  );
  const counts = (['review', 'tweet', 'post', 'attempt'] as const).map((kind) =>
    plural(records[`labeled.${kind}s`], kind),
  );
  await print([
    `${options.dryRun ? 'Would erase' : 'Erased'} ${counts.join(', ')} and the payload of ${plural(letters, 'dead letter')}.`,
  ]);
  if (unknown.length > 0) {
    const [some, more] = [
      unknown.slice(0, 5).join(', '),
      unknown.length > 5 ? ` and ${unknown.length - 5} more` : '',
    ];
    note(`No record was ever stored under ${some}${more}. Check the spelling and the letter case.`);
  }
  if (elsewhere.length > 0)
    note(`Records with such an id are also in the organisation ${elsewhere.join(' and in ')}, and stay.`);
  if (options.dryRun) return;
  if (redrafted > 0)
    note(`${plural(redrafted, 'post')} of others got a new draft, because the old one cited them.`);
  note('Their records are refused from now on.');
  if (isOnKafka(options))
    note('Subscribers have been told. The topics hold the old records until their retention ends.');
  else if ('url' in locate(options))
    note('KAFKA_BROKERS is not set, so no subscriber was told. Set it and run this again to tell them.');
}
