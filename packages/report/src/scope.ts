import { type Course, type Query, UserError } from '@coursepulse/core';

/** SQL that keeps one course's rows, or all. */
export function scopeOf(course?: Course): { where: string; params: Record<string, unknown> } {
  if (!course) return { where: 'true', params: {} };
  return {
    where: 'org_id = {org_id:String} AND course_id = {course_id:String}',
    params: { org_id: course.org_id, course_id: course.course_id },
  };
}

/** The course that has this id or alias. */
export async function findCourse(query: Query, id: string, org?: string): Promise<Course> {
  const all = await query<Course>(
    `SELECT org_id, course_id FROM course_health
     WHERE course_id = {id:String} OR (org_id, course_id) IN (SELECT org_id, course_id FROM courses WHERE has(aliases, {id:String}))`,
    { id },
  );
  const [course, other] = all.filter(({ org_id }) => org === undefined || org_id === org);
  if (!course)
    throw new UserError(`There is no data for the course ${id}. The view course_health lists the courses.`);
  if (other)
    throw new UserError(
      `Several organisations have a course ${id}. Choose one with --org: ${all.map(({ org_id }) => `"${org_id}"`).join(', ')}.`,
    );
  return course;
}
