import type { Query } from '@coursepulse/core';
import { type Course, findCourse } from '@coursepulse/report';
import type { StoreOptions } from './options.js';
import { withViews } from './store.js';

export interface CourseOptions extends StoreOptions {
  course?: string;
  org?: string;
  json?: boolean;
}

/** Lends `work` fresh views, and the course that the options name, if any. */
export function withCourseViews<T>(
  options: CourseOptions,
  work: (query: Query, course?: Course) => Promise<T>,
): Promise<T> {
  return withViews(options, 'always', async (warehouse) => {
    const query: Query = (sql, params) => warehouse.query(sql, params);
    return work(
      query,
      options.course === undefined ? undefined : await findCourse(query, options.course, options.org),
    );
  });
}
