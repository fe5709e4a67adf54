import { importing } from '../../../test/support/importing.js';
import { parseRatingScale } from './rating-scale.js';

const { read, records, outcome } = importing();
const texts = async (...args) => (await records(...args)).map((row) => row.text ?? row);
const ratings = async (...args) => (await records(...args)).map((row) => row.rating ?? row.text ?? row);

describe('common column names', () => {
  const table = 'Review ID,Course Name,STARS,Date,Review_Text\n7,Knots,4,2024-03-25,"Tight, clear"\n';
  const expected = {
    review_id: '7',
    course_id: 'Knots',
    rating: 4,
    created_at: Date.UTC(2024, 2, 25),
    text: 'Tight, clear',
  };

  test.each([
    ['plain', table],
    ['below a title that is a common name itself', `Feedback\n\n${table}`],
    [
      'below a padded title and export details',
      `Reviews,,,,\nCourse,Knots,,,\nComment,exported by hand,,,\n${table}`,
    ],
    ['with semicolons', table.replace(/,(?! )/g, ';')],
    ['with a space after each comma', table.replace(/,(?! )/g, ', ')],
    ['with a line break in a name', table.replace('Course Name', '"Course\nName"')],
    ['with ids and ratings as a data frame writes them', table.replace('7,Knots,4', '7.0,Knots,4.0')],
    ['with a rating in words', table.replace(',4,', ',4 out of 5 stars,')],
    ['in a code fence', `\`\`\`csv\n${table}\`\`\`\n`],
    ['as JSON', '{"reviewId":7,"course":"Knots","stars":4,"date":"2024-03-25","body":"Tight, clear"}'],
  ])('%s', async (_name, content) => expect(await records(content)).toEqual([expected]));

  test('the mapping is told, with the columns that are left', async () => {
    const { said } = await outcome('user_id,problem_id,KC,is_correct,Room\n1,p,adding,1,B2', {
      kind: 'attempt',
    });
    expect(said).toMatch(/learner_id from "user_id".*"problem_id".*skills from "KC".*Not read: "Room"/);
  });

  test('one column needs no quotes, and a cell that says "text" is no header', async () => {
    expect(await texts('Comment\nGood, but long\nFine\nShort, sharp, clear\n')).toHaveLength(3);
    expect(await texts('type,body\nvideo,Too long\ntext,Just right\n')).toEqual(['Too long', 'Just right']);
  });

  test("a table with the fields' own names keeps its ids, and is told what else could be read", async () => {
    const [plain] = await records('text\nFine');
    const { records: found, said } = await outcome('text,Course,Date,user\nFine,Knots,2024-03-25,u1');
    expect(found).toEqual([plain]);
    expect(said).toContain('--map created_at=Date --map author_id=user --map course_id=Course');
    expect(await records('Comment,Course\nFine,Knots', { map: { text: 'Comment' } })).toEqual([plain]);
  });

  test('a bare rating is read as its neighbours are', async () => {
    const courses = async (key) =>
      (await records(`{"rating":4,"course":"Knots"}\n{"${key}":"Fine","course":"Knots"}`)).map(
        (row) => row.course_id,
      );
    expect(await courses('comment')).toEqual(['Knots', 'Knots']);
    expect(await courses('text')).toEqual([undefined, undefined]);
    expect(await ratings('Course,Stars\nKnots,4', { map: { text: '-' } })).toEqual([4]);
  });

  test.each(['2024/03/25 3:00:00 PM GMT+1', '2024/03/25 7:30:00 PM GMT+5:30', '3/25/2024 10:00:00 AM EDT'])(
    "a form's time, %s",
    async (time) => {
      expect((await records(`Timestamp,Feedback\n${time},Fine`))[0].created_at).toBe(
        Date.UTC(2024, 2, 25, 14),
      );
    },
  );

  test('a field can be left out, set, or read from a nested key', async () => {
    expect(await records('Comment,Date\nFine,week 3')).toEqual([
      expect.stringContaining('--map created_at=-'),
    ]);
    const options = { map: { created_at: '-' }, set: { course_id: 'Knots' } };
    expect(await records('id,Comment,Date\n1,Fine,week 3', options)).toEqual([
      { review_id: '1', text: 'Fine', course_id: 'Knots' },
    ]);
    expect(await texts('{"review":{"words":"Fine"}}', { map: { text: 'review.words' } })).toEqual(['Fine']);
  });
});

describe('several columns of text', () => {
  const form = 'Pace?,Why?,Labs?,Why?,Stars\n3,Far too fast,5,Well set up,4\n4,,2,The kit broke,2\n';

  test('the message names the choice, and its flag settles it', async () => {
    await expect(read('Comment,Review,Stars\na,b,1')).rejects.toThrow(
      'two columns could be text: #1 "Comment", #2 "Review". Pass --map text=#1,#2',
    );
    await expect(read(form)).rejects.toThrow('--map text=#2,#4 ');
    expect(await records('{"comment":"a","review":"b"}')).toEqual([
      expect.stringContaining('--map text=NAME'),
    ]);
  });

  test.each([['#2,#4'], [['#2', '#4']], ['Why?']])('%j reads them as one review', async (text) => {
    expect(await records(form, { map: { text } })).toMatchObject([
      { text: 'Far too fast\n\nWell set up', rating: 4 },
      { text: 'The kit broke', rating: 2 },
    ]);
  });
});

describe('rating scales', () => {
  const table = (...stars) => `Comment,Score\n${stars.map((n) => `a,${n}\n`).join('')}`;
  const on = (scale) => ({ ratingScale: parseRatingScale(scale) });

  test('a declared scale is put on 1 to 5', async () => {
    expect(await ratings(table(1, '"5,5"', '10/10', 0, 11), on('1-10'))).toEqual([
      1,
      3,
      5,
      'a',
      '6: rating must be a number from 1 to 10',
    ]);
    expect(await ratings(table(0, 50), on('0..100'))).toEqual([1, 3]);
    expect(await ratings(table(-1, 0, 1), on('-1 to 1'))).toEqual([1, 3, 5]);
    expect(await ratings(table(1, 6), on('6-1'))).toEqual([5, 1]);
    expect(() => parseRatingScale('3-3')).toThrow('WORST-BEST');
  });

  test('an undeclared one is refused, but one slip costs its row only', async () => {
    await expect(read(table(4, 9, 8))).rejects.toThrow('--rating-scale 1-10');
    expect(await ratings(table(4, 9, 2))).toEqual([4, expect.stringContaining('--rating-scale'), 2]);
  });
});

test('a row with a stray quote and a line break is one rejection', async () => {
  const rows = await texts(
    'id,Stars,Comment\na,5,"The "knots" part, yes.\n\nThanks, all."\nb,4,Fine\nc,3,"open\nd\ne,1,Last',
  );
  expect(rows).toEqual([
    expect.stringMatching(/^2: a quote/),
    'Fine',
    expect.stringMatching(/^6: a quote/),
    '7: the row has 1 fields, but the header has 3',
    'Last',
  ]);
});

test('a rejected row keeps neither names nor columns that are not read', async () => {
  const rows = await read('Student Name,Comment,Stars,Room\nAda Okafor,Fine,many,B2\nAda Okafor,Fine');
  expect(rows.map(({ kept }) => kept)).toEqual(['{"rating":"many","text":"Fine"}', '']);
});
