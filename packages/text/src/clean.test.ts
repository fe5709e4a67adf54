import * as fc from 'fast-check';
import { cleanText } from './clean.js';

test.each([
  ['<p>The labs were <b>fun</b> &amp; short</p><p>Thanks</p>', 'The labs were fun & short\nThanks'],
  ['one<br>two<BR />three', 'one\ntwo\nthree'],
  ['<a href="mailto:a@b.org" target=_blank>write</a> to us', 'write to us'],
  ['Fine<script>alert("x")</script><!-- hidden --> really', 'Fine really'],
  ['it&rsquo;s&nbsp;&#x1F600; &lt;b&gt;bold&lt;/b&gt;', 'it’s 😀 <b>bold</b>'],
  ['cafe\u0301 zero\u200Bwidth\u0000\r\nnext', 'café zerowidth\nnext'],
  ['half an emoji \uD83D', 'half an emoji \uFFFD'],
])('cleans %j', (raw, clean) => expect(cleanText(raw)).toBe(clean));

test.each([
  'When x<y and z>w, or a<b and b>c, stop',
  'Use a List<String> inside the <div> tag <3',
  'See https://example.org/?a=1&copy=2 and https://example.org/story-0508-20150507.html',
  'x² is NOT  “twice” x… 👩‍🏫',
  'From 2019-2020 to 2021-03-04 10:15, or 01.02.2024 09 o’clock',
  'Take it modulo 1000000007; pi is 3.14159265358 and the loss 0.0123456789',
  'The vector is 10 20 30 40 50, or 0101 1100 0011 in binary, costing $1,250,000',
  'Thanks @sam.Great job, see you @ 5. The server is 192.168.100.200',
  'ISBN 978-0-306-40615-7',
])('leaves %j as it was written', (text) => expect(cleanText(text)).toBe(text));

test.each([
  'jo.bloggs+mooc@mail.example.co.uk',
  'JO＠EXAMPLE.COM',
  'jo&#64;example.com',
  'jo [at] example [dot] com',
  'jo @ example.com',
  'josé@correo.example',
  '<b>jo</b>@example.com',
])('masks the address %s', (address) =>
  expect(cleanText(`Write to ${address}, please.`)).toBe('Write to [email], please.'),
);

test.each([
  '+44 (0)20 7946 0958',
  '+14155550132',
  '+91 98765 43210',
  '+1.415.555.0132',
  '(415) 555-0132',
  '415.555.0132',
  '1-800-555-0199',
  '020 7946 0958',
  '07700900123',
  '06 12 34 56 78',
  '(11) 91234-5678',
])('masks the number %s', (number) =>
  expect(cleanText(`I am on ${number}. Thanks`)).toBe('I am on [phone]. Thanks'),
);

test('masks bare digits after a word that announces a number', () => {
  expect(cleanText('WhatsApp me at 9876543210 or call 555-0132, or use https://wa.me/14155550132')).toBe(
    'WhatsApp me at [phone] or call [phone], or use https://wa.me/[phone]',
  );
});

test('masks a number in a line of CSV or JSON, as a dead letter holds it', () => {
  expect(cleanText('r1,5,020 7946 0958,3 {"text":"Hi\\n+14155550132"}')).toBe(
    'r1,5,[phone],3 {"text":"Hi\\n[phone]"}',
  );
});

test('any string comes out well formed and normalised, and never keeps an address', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.string(), (before, after) => {
      const clean = cleanText(`${before} someone@example.org ${after}`);
      expect(clean.isWellFormed() && clean === clean.normalize()).toBe(true);
      expect(clean).not.toContain('someone@');
    }),
  );
});
