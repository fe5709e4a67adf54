const LABEL = String.raw`[\p{L}\p{N}\p{M}-]{1,63}`;
const LOCAL = String.raw`[\p{L}\p{N}][\p{L}\p{N}\p{M}._%+'-]{0,63}`;
const AT = String.raw`(?:[@＠]|%40| ?[[(]at[\])] ?)`;
const DOT = String.raw`(?:\.| ?[[(]dot[\])] ?)`;
/** With a space beside the @ only the commonest endings count, or "thanks @sam.Great" would be an address. */
const EMAIL = new RegExp(
  String.raw`${LOCAL}(?:${AT}(?:${LABEL}${DOT}){1,6}\p{L}{2,24}|(?: @ ?|@ )(?:${LABEL}\.){1,3}(?:com|org|net|edu)\b)`,
  'giu',
);
const EMAIL_SIGN = /[@＠]|%40|[[(]at[\])]/i;

const GAP = '[ .\u2010-\u2013-]';
const CUE = String.raw`\b(?:call|calling|cell|contact|fax|mob|mobile|(?:tele)?phone|ph|sms|tel|text me|whats ?app|reach me|my number|wa\.me)\b`;
/** Digits inside a link are ids, except in WhatsApp's links, which are phone numbers. */
const IN_LINK = String.raw`://(?!wa\.me/)\S{0,200}`;

/** Each way of writing a number, with the digits that it must have. */
const PHONE_FORMS: [pattern: string, fewest: number, most: number][] = [
  // +44 (0)20 7946 0958
  [String.raw`\(?\+[1-9]\d{0,14}\)?(?:${GAP}?\(\d{1,4}\)\d{0,8}|${GAP}\d{1,10}){0,6}`, 9, 16],
  // (415) 555-0132, 1-800-555-0199
  [String.raw`(?:1${GAP})?(?:\(\d{3}\) ?|[2-9]\d\d${GAP})\d{3}${GAP}\d{4}`, 10, 11],
  // 020 7946 0958, 06 12 34 56 78, 0044 20 7946 0958
  [String.raw`(?:\(0\d{1,4}\) ?\d{2,8}|00?[1-9]\d{0,12})(?:${GAP}\d{2,8}){0,5}`, 10, 15],
  // (11) 91234-5678, 98765 43210, 138-0013-8000
  [String.raw`\(\d\d\) ?\d{4,5}${GAP}\d{4}|[6-9]\d{4}[ -]\d{5}|1[3-9]\d[ -]\d{4}[ -]\d{4}`, 10, 11],
  // Other digits could be a quantity or an id, unless a word such as "call" comes just before them.
  [String.raw`(?<=${CUE}[^\d\n]{0,20})\(?\d{2,15}\)?(?:${GAP}\d{2,8}){0,4}`, 7, 15],
];
const PHONES = PHONE_FORMS.map(([pattern, fewest, most]) => ({
  pattern: new RegExp(
    String.raw`(?=[\d(+])(?<!(?<!\\)\w|[+=$€£]|\d[.-]|${IN_LINK})(?:${pattern})(?![\d%]|\.\d)`,
    'gi',
  ),
  fewest,
  most,
}));
/** Dates, spans of years, decimals, binary numbers and round amounts. */
const NOT_A_PHONE =
  /^(?:\d{4}[.-]\d\d[.-]\d\d|\d\d[.-]\d\d[.-](?:19|20)\d\d)(?: |$)|^(?:19|20)\d\d.(?:19|20)\d\d$|^\+?\d+\.\d+$|^[01 ]+$|^[6-9]\d000.\d\d000$/;
const SEVEN_DIGITS = /\d(?:[^\dA-Za-z]{0,2}\d){6}/;

export function hasEmail(text: string): boolean {
  return EMAIL_SIGN.test(text) && text.search(EMAIL) >= 0;
}

/** Replaces e-mail addresses with `[email]` and phone numbers with `[phone]`. */
export function maskContacts(text: string): string {
  const masked = EMAIL_SIGN.test(text) ? text.replace(EMAIL, '[email]') : text;
  if (!SEVEN_DIGITS.test(masked)) return masked;
  return PHONES.reduce(
    (result, { pattern, fewest, most }) =>
      result.replace(pattern, (match) => maskNumber(match, fewest, most)),
    masked,
  );
}

function maskNumber(match: string, fewest: number, most: number): string {
  const digits = match.replace(/\D/g, '').length;
  if (digits < fewest || NOT_A_PHONE.test(match)) return match;
  if (digits <= most) return '[phone]';
  // Too long for one number: another number may follow it after a space.
  const cut = match.lastIndexOf(' ');
  return cut < 0 ? match : maskNumber(match.slice(0, cut), fewest, most) + match.slice(cut);
}
