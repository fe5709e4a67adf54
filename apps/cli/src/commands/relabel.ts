import { KINDS } from '@coursepulse/events';
import { relabel as relabelStale } from '@coursepulse/pipeline';
import { isOnKafka, withDeployment } from '../deployment.js';
import type { CourseOptions } from '../forum-options.js';
import type { StoreOptions } from '../options.js';
import { note, plural, print } from '../output.js';

export default async function relabel(
  names: string[],
  options: StoreOptions & CourseOptions & { dryRun?: boolean },
): Promise<void> {
  const { org, course, dryRun } = options;
  const stale = await withDeployment(options, (deployment) =>
    relabelStale(deployment, {
      kinds: KINDS.filter((kind) => names.length === 0 || names.includes(`${kind}s`)),
      includes: ({ org_id, course_id }) => (org ?? org_id) === org_id && (course ?? course_id) === course_id,
      dryRun,
    }),
  );
  if (stale.length === 0) return print(['No record is behind the active models.']);
  const counts = [...Map.groupBy(stale, ({ kind }) => kind)].map(([kind, courses]) =>
    plural(
      courses.reduce((sum, { records }) => sum + records, 0),
      kind,
    ),
  );
  const sent = !dryRun && isOnKafka(options);
  await print([
    `${dryRun ? 'Behind the active models' : sent ? 'Sent to the workers' : 'Relabelled'}: ${counts.join(', ')}`,
  ]);
  if (sent) note('`coursepulse relabel --dry-run` shows how many are left.');
}
