const MAY_HOLD_CODE = /[`$\\=(_<>]|Error|Exception/;
const OPERAND = String.raw`[\w.()[\]'"^*/+-]{1,60}`;

/** Each is bounded in length, so that no text takes more than linear time. */
const CODE = new RegExp(
  [
    // Markdown code, and TeX. "$5 or $10" is prose: a formula's dollars hug it, and no digit follows.
    '```[^]{0,5000}?```|`[^`\\n]{1,300}`(?![a-z])',
    String.raw`\$\$[^$]{1,1000}\$\$|\$(?=[^\s$])[^$\n]{0,200}[^\s$]\$(?![\d$])|\\\([^]{1,300}?\\\)|\\\[[^]{1,1000}?\\\]`,
    // A call, but not "course(s)" or "good.Thanks(really)".
    String.raw`\b[A-Za-z_][\w.]{0,60}\((?:|(?=[^()\n]{0,100}[_='"])(?![^()\n]{0,200}[a-z]'[a-z])[^()\n]{0,200})\)`,
    String.raw`\b[a-z]{1,30}(?:[._][a-z]\w{0,30}){1,5}\([^()\n]{0,100}\)`,
    // An inequality, but not "I <3 it".
    String.raw`\b[a-hj-zA-HJ-Z](?: [<>] |[<>])-?\w{1,20}`,
    // An equation or assignment, but not "this course = awesome".
    String.raw`\b\w{1,40}(?:\(\w{1,10}\))? ?[<>!=+-]?= ?(?:${OPERAND}(?: [-+*/^] ${OPERAND}){1,20}|[\w(-]{0,30}[\d^*][\w.)^*/+-]{0,60}(?<!\.))`,
    String.raw`\b[A-Za-z]{1,30}(?:_[A-Za-z\d]{1,30}){1,8}\b(?<![@#/=]\w{1,60})|\b[A-Z][A-Za-z]{1,40}(?:Error|Exception)\b`,
  ].join('|'),
  'g',
);

/** Puts the word "code" for each piece of code and each formula. `fail()` and `best_score` carry no feeling. */
export function withoutCode(text: string): string {
  return MAY_HOLD_CODE.test(text) ? text.replace(CODE, 'code') : text;
}
