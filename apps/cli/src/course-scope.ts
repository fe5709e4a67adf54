import type { Course, Query } from '@coursepulse/core';
import { findCourse } from '@coursepulse/report';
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
  return withViews(options, 'always', async ({ query }) =>
    work(
      query,
      options.course === undefined ? undefined : await findCourse(query, options.course, options.org),
    ),
  );
}
