import { withoutCode } from './code.js';

test.each([
  ['Run `throw new Error("fail")` first.', 'Run code first.'],
  ['See:\n```\nif bad: kill(it)\n```\nthanks', 'See:\ncode\nthanks'],
  ['We call process.kill(pid) and then abort().', 'We call code and then code.'],
  ['Print best_score, or catch the ValueError.', 'Print code, or catch the code.'],
  ['The error is $e^2 - loss$ and \\(x\\).', 'The error is code and code.'],
  ['So loss = error * 2 here, and y=3x+1.', 'So code here, and code.'],
  ['Take x < 3 and y>x.', 'Take code and code.'],
  ['It runs print("I hate this") twice.', 'It runs code twice.'],
])('leaves code out of %j', (text, prose) => expect(withoutCode(text)).toBe(prose));

test.each([
  'It cost $5, and the book $10.',
  'This course = awesome',
  'I <3 it, and this one > the last',
  'Great course(s), good teacher(he is funny).',
  "A fine course(it's the best)!",
  'I don`t like it and won`t return',
  'Thanks @my_tutor #online_class',
])('keeps the prose %j', (text) => expect(withoutCode(text)).toBe(text));
