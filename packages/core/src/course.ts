/** A course id is unique only within its organisation. */
export interface Course {
  org_id: string;
  course_id: string;
}
