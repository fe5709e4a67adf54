import { Encoder } from '@coursepulse/inference';
import { FAQ, QUESTIONS } from '../../../test/support/faq.js';
import { Drafter } from './drafter.js';
import { Shelf } from './knowledge.js';
import { passagesOf } from './markdown.js';
import { isStaff } from './roles.js';

const encoder = new Encoder(1);
afterAll(() => encoder.close());

const faq = new Shelf(FAQ.map(([location, title, text]) => ({ kind: 'faq', title, text, location })));

function drafts(texts, { shelves = [faq], referBelow = 0.5, ...fields } = {}) {
  const post = {
    envelope: { id: 'new' },
    created_at: 100,
    question: true,
    needs_response: true,
    forum_confidence: 0.9,
    ...fields,
  };
  return new Drafter(encoder).draft(texts.map((text) => ({ post: { ...post, text }, referBelow, shelves })));
}

test('most reworded questions get their answer, and hardly any question gets a wrong one', async () => {
  const cited = (await drafts(QUESTIONS.map(([, text]) => text))).map(
    ({ sources }) => sources[0]?.location ?? '',
  );
  expect(QUESTIONS.filter(([wanted], i) => cited[i] && cited[i] !== wanted).length).toBeLessThanOrEqual(1);
  expect(cited[QUESTIONS.findIndex(([, text]) => text === 'When is quiz 3 due?')]).toBe('');
  expect(cited.filter(Boolean).length).toBeGreaterThanOrEqual(
    0.7 * QUESTIONS.filter(([wanted]) => wanted).length,
  );
});

test('a draft is the same alone as in a batch', async () => {
  const texts = QUESTIONS.slice(0, 4).map(([, text]) => text);
  expect((await Promise.all(texts.map((text) => drafts([text])))).flat()).toEqual(await drafts(texts));
});

test('doubt refers even a question that has an answer, and staff get no drafts', async () => {
  const [[, question]] = FAQ;
  expect(await drafts([question], { referBelow: 0.95 })).toMatchObject([
    {
      action: 'refer',
      reason: 'low_confidence',
      reply: '',
      related: expect.arrayContaining([expect.objectContaining({ title: question })]),
    },
  ]);
  expect(await drafts([question], { from_staff: true })).toEqual([undefined]);
  expect(await drafts([question], { needs_response: false })).toEqual([undefined]);
});

test('a thread answers only other posts that came after its answer', async () => {
  const text = 'Why does a left join give NULL values?';
  const shelves = [
    new Shelf([
      {
        kind: 'thread',
        title: text,
        text: 'No row matched.',
        location: 'p2',
        asked_in: 'old',
        answered_at: 50,
      },
    ]),
  ];
  const actions = [{}, { created_at: 40 }, { envelope: { id: 'old' } }].map(
    async (fields) => (await drafts([text], { shelves, ...fields }))[0].action,
  );
  expect(await Promise.all(actions)).toEqual(['reply', 'refer', 'refer']);
});

test('Markdown is cut at headings, but not inside code, and loses its front matter and comments', () => {
  const markdown =
    '---\r\nkey: 1\r\n---\r\nIntro <!-- answer key -->\r\n# Set-up ##\n\n```sh\n# install\n\nmake\n```\nDates\n=====\nMay.\n## Empty\n';
  expect(
    passagesOf(markdown, 'a/read_me.md').map(({ title, text, location }) => [title, text.trim(), location]),
  ).toEqual([
    ['read me', 'Intro', 'a/read_me.md'],
    ['Set-up', '```sh\n# install\n\nmake\n```', 'a/read_me.md#set-up'],
    ['Dates', 'May.', 'a/read_me.md#dates'],
  ]);
});

test('staff are known by the roles that platforms write', () => {
  const staff = [
    'Staff',
    'Community TA',
    'course_staff',
    'editingteacher',
    'membership#Instructor',
    'teaching_assistant',
  ];
  expect([...staff, '', 'learner', 'beta', 'student'].filter(isStaff)).toEqual(staff);
});
