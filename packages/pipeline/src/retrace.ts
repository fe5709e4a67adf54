import { groupBy } from '@coursepulse/core';
import { Learner, resultsOf } from '@coursepulse/tracing';
import { learnerPages, readLogs, storeRecords, type Warehouse } from '@coursepulse/warehouse';
import { activeTracingModels, type Course } from './models.js';

/** Traces these courses' logs again with their active models, and stores the results. Nothing is published. */
export async function retrace(warehouse: Warehouse, courses: readonly Course[]): Promise<void> {
  const models = await activeTracingModels(warehouse);
  for (const course of courses) {
    const { model, generation } = models(course);
    for (const subjects of await learnerPages(warehouse, course, 20_000)) {
      const logs = groupBy(
        await readLogs(warehouse, course.course_id, subjects),
        ({ attempt }) => attempt.envelope.subject,
      );
      const results = await resultsOf(
        [...logs.values()].map((log) =>
          Learner.replay(
            model,
            generation,
            log,
            log.map(({ attempt }) => attempt),
          ),
        ),
      );
      await storeRecords(
        warehouse,
        'learner.recommendations',
        results.flatMap(({ recommendations }) => recommendations ?? []),
      );
      await storeRecords(
        warehouse,
        'labeled.attempts',
        results.flatMap(({ attempts }) => attempts),
      );
    }
  }
}
