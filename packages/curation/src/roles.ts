const STAFF =
  /\b(?:staff|instructor|(?:editing|nonediting)?teacher|tutor|lecturer|professor|faculty|mentor|moderator|admin|administrator|manager|ta|teaching ?assistant)s?\b/i;

/** Platforms write roles in many ways, such as `Community TA`, `course_staff` or a URL that ends in `#Instructor`. */
export function isStaff(role: string): boolean {
  return STAFF.test(role.replaceAll('_', ' ')) && !/\b(?:learner|student)\b/i.test(role);
}
